// Nobody can scroll the big screen, so whatever it has to show is shrunk until it fits.

const SMALLEST_PERCENT = 40;

export function fitScreen() {
  const room = document.querySelector(".screen .room");
  if (!(room instanceof HTMLElement)) return;
  // A phone that opens this page is held, and scrolled.
  const least = innerWidth > innerHeight ? SMALLEST_PERCENT : 100;
  for (let percent = 100; percent >= least; percent -= 4) {
    room.style.setProperty("--fit", String(percent / 100));
    if ((room.offsetHeight * percent) / 100 <= innerHeight + 1) return;
  }
}

addEventListener("resize", fitScreen);
document.fonts.addEventListener("loadingdone", fitScreen);

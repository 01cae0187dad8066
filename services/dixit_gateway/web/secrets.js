/** A token, ticket or command id. Plain HTTP has no `crypto.randomUUID`, but it has this. */
export function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

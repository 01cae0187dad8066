"""A QR code as an SVG path."""


def draw_qr_code(link: bytes) -> dict[str, int | str]:
    import segno  # Only a worker needs it.

    # Choosing the best mask would be most of the work, and a screen scans well with any.
    rows = segno.make_qr(link, mask=2).matrix
    dots = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    return {"size": len(rows), "path": "".join(dots)}

"""The colours that the page and the workbook share."""

INK, GREY, PALE, RULE = "1F3A5F", "6B7480", "C5D0DE", "DDE1E6"
# Series differ in dash or in lightness too, so that a chart reads in black and white.
LINE_COLOURS = (INK, "A8552B", "3D7A6B", "8A5FA8", "B8962E", "4A90C2", "B0405F")
BAR_COLOURS = (PALE, INK, "C98A5E")

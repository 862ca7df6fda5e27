package ui

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// quietZone is the blank border that scanners need, in modules.
const quietZone = 4

// qrPath returns a QR code as an SVG path with its viewBox.
func qrPath(content string) (path, viewBox string, err error) {
	code, err := qr.Encode(content, qr.M, qr.Auto)
	if err != nil {
		return "", "", err
	}
	var modules strings.Builder
	size := code.Bounds().Dx()
	for y := range size {
		for x := range size {
			if code.At(x, y) == color.Black {
				fmt.Fprintf(&modules, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	return modules.String(), fmt.Sprintf("0 0 %d %[1]d", size+2*quietZone), nil
}

package picture

import (
	"image"
	"image/color"
	"math"
	"math/big"

	"gonum.org/v1/plot/palette/moreland"

	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

const leastOnGrid, mostOnGrid = 16 * 16, 256 * 256

// errorMap colours each point of a plane by the largest error among the outputs.
func (d *drawing) errorMap() *Picture {
	p := &Picture{Width: 420, Height: 320}
	plane, x, y := domainPanel(d.Domain.Sides)
	varying := taylor.Varying(d.Domain.Sides)
	source := d.sampler(d.Domain.Sides)
	source.differenceOnly = true
	samples := source.run(leastOnGrid, mostOnGrid, func(n int) [][]*big.Float {
		points := pixelCentres(n)
		for _, mark := range d.marks {
			points = append(points, []*big.Float{x.unit(mark[varying[0]]), y.unit(mark[varying[1]])})
		}
		return points
	})
	errors, worst := make([]*big.Float, len(samples)), new(big.Float)
	for i, s := range samples {
		errors[i] = new(big.Float)
		for _, e := range s.difference {
			errors[i] = number.Max(errors[i], abs(e))
		}
		worst = number.Max(worst, errors[i])
	}
	// The scale runs up to eps if that is near.
	showBand := d.band != nil && d.band.Cmp(times(worst, 2)) <= 0
	if showBand {
		worst = number.Max(worst, times(d.band, 1.03))
	}
	if worst.Sign() == 0 {
		worst = big.NewFloat(1)
	}
	shades := heatShades()
	plane.image(paint(samples, func(i int) color.NRGBA {
		return shades[int(toFloat(new(big.Float).SetPrec(32).Quo(errors[i], worst))*float64(len(shades)-1))]
	}), x, y)
	plane.x.tight, plane.y.tight = true, true
	p.Notes = d.caveats(samples)
	for _, mark := range d.marks {
		p.explain(d.markName, plane.dots([]point{{mark[varying[0]], mark[varying[1]]}}, pin(blue)))
	}

	plane.bar = colourBar(shades, span{new(big.Float), worst})
	if plane.bar.y.name = "|network − target|"; d.Network.Outputs() > 1 {
		plane.bar.y.name = "largest |network − target|"
	}
	if showBand {
		plane.bar.level(d.band, solid(color.White, 3.5))
		p.explain(d.bandName, plane.bar.level(d.band, solid(green, 2)))
	}
	p.panels = []*panel{plane}
	return p
}

// pixelCentres returns at most n points of a square grid, row by row from the top.
func pixelCentres(n int) (points [][]*big.Float) {
	side := int(math.Sqrt(float64(n)))
	centres := make([]*big.Float, side)
	for i := range centres {
		centres[i] = big.NewFloat(float64(2*i+1)/float64(side) - 1)
	}
	for i := range side * side {
		points = append(points, []*big.Float{centres[i%side], centres[side-1-i/side]})
	}
	return points
}

// paint colours the pixels of the domain, and fades out those on its edge.
func paint(samples []sample, colour func(i int) color.NRGBA) image.Image {
	side := int(math.Sqrt(float64(len(samples))))
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	neighbour := func(i int) int { return max(i-1, 1-2*i) } // i-1, or 1 for 0
	for i, s := range samples[:side*side] {
		if s.difference == nil {
			continue
		}
		x, y, c := i%side, i/side, colour(i)
		across, down := samples[y*side+neighbour(x)], samples[neighbour(y)*side+x]
		if depth := -s.excess / math.Hypot(across.excess-s.excess, down.excess-s.excess); depth < 1 {
			c.A = uint8(float64(c.A) * depth)
		}
		pixels.SetNRGBA(x, y, c)
	}
	return pixels
}

// heatShades darken steadily, so that they also read in grey.
func heatShades() (shades []color.NRGBA) {
	ramp, _ := moreland.NewLuminance([]color.Color{ // fails only if the controls do not brighten
		color.NRGBA{0x24, 0x0c, 0x46, 0xff}, color.NRGBA{0x8a, 0x22, 0x6a, 0xff}, color.NRGBA{0xdd, 0x51, 0x3a, 0xff},
		color.NRGBA{0xf8, 0xb0, 0x4c, 0xff}, color.NRGBA{0xfb, 0xf1, 0xcf, 0xff},
	})
	ramp.SetMax(255)
	for i := range 256 {
		c, _ := ramp.At(float64(255 - i)) // within the range
		shades = append(shades, color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	return shades
}

func colourBar(shades []color.NRGBA, scale span) *panel {
	const columns = 32 // a thinner image would fade at its sides when stretched
	pixels := image.NewNRGBA(image.Rect(0, 0, columns, len(shades)))
	for i := range columns * len(shades) {
		pixels.SetNRGBA(i%columns, i/columns, shades[len(shades)-1-i/columns])
	}
	bar := &panel{x: axis{tight: true}, y: axis{tight: true}}
	bar.image(pixels, span{new(big.Float), big.NewFloat(1)}, scale)
	return bar
}

package crossing

import (
	"encoding/json"
	"fmt"
)

// Limits on a claim and on the work of checking it.
const (
	MaxInputs = 16      // of a target or a network; a Product may have any number
	MaxCells  = 1 << 17 // enclosures in one check
)

// Claim says that every continuous map closer than Margin to the given one, in the sup norm over
// the domain and the outputs, sends some point of First and some point of Second to the same place.
// Exactly one of Target, Network and Product gives the map. Numbers are exact: "0.1" or "1/3".
//
// With a Width there are no boxes, and Target maps the plane to the plane. The claim is then that
// no such map is the first two coordinates of an injective continuous map into R^Width.
type Claim struct {
	Target  string          `json:"target,omitempty"`
	Network json.RawMessage `json:"network,omitempty"`
	Product *Product        `json:"product,omitempty"`
	// Domain is empty for a Product, which has its own.
	Domain string `json:"domain,omitempty"`
	// First and Second have a side for each input. For a Product they have one, which all inputs share.
	First  Box    `json:"first,omitempty"`
	Second Box    `json:"second,omitempty"`
	Width  int    `json:"width,omitzero"`
	Margin string `json:"margin"`
}

// Maps names the maps that the claim keeps at a distance.
func (c Claim) Maps() string { return Maps(2, c.Width) }

// Maps names the maps with these outputs of which networks of this width are limits.
func Maps(outputs, width int) string {
	if width > outputs {
		return fmt.Sprintf("projection of an injective map into R^%d", width)
	}
	return "injective map"
}

// Box lists the lower and upper end of each side.
type Box [][2]string

// Product is the map whose outputs 2k-1 and 2k are a plane polygon at input k, cut off after Outputs
// of them. Each input runs from the polygon's first parameter to its last.
type Product struct {
	Polygon [][3]string `json:"polygon"` // the parameter, x and y of each vertex
	Inputs  int         `json:"inputs"`
	Outputs int         `json:"outputs"`
}

// Method names an argument for a claim.
type Method string

// The methods.
const (
	ByWinding Method = "winding" // a plane curve: T(s)-T(t) winds round the origin
	ByMiranda Method = "miranda" // Poincaré-Miranda after a linear change of coordinates
	ByProduct Method = "product" // Poincaré-Miranda on a Product, in rationals
	ByLoops   Method = "loops"   // width 2: images of ellipses wind as no simple closed curves do
	ByChords  Method = "chords"  // width 2 or 3: T(c+u)-T(c-u) winds an odd number of times
)

// Proof holds what a checker would otherwise have to search for.
type Proof struct {
	Method Method `json:"method"`
	// Winding is the winding number, for ByWinding.
	Winding int `json:"winding,omitzero"`
	// Rows are for ByMiranda: one for each side that is not a point, those of First before those of Second.
	Rows []Row `json:"rows,omitempty"`
	// Loops are for ByLoops: one that winds at least twice, or two that wind anticlockwise and clockwise.
	Loops []Loop `json:"loops,omitempty"`
	// Chords are for ByChords.
	Chords *Chords `json:"chords,omitempty"`
}

// Ellipse is a curve in the domain, run through anticlockwise. Its axes are those of the inputs.
type Ellipse struct {
	Center [2]string `json:"center"`
	Radii  [2]string `json:"radii"`
}

// Loop is an ellipse whose image winds round a point, and keeps the margin from it.
type Loop struct {
	Ellipse
	Around  [2]string `json:"around"`
	Winding int       `json:"winding"`
}

// Chords are the pairs c+u and c-u. The midpoint c lies in the ellipse scaled by Share about its
// centre, and u on the ellipse scaled by 1-Share and moved to the origin. While c is on its edge,
// T(c+u)-T(c-u) keeps twice the margin from the origin, and winds round it Winding times as c goes round.
type Chords struct {
	Ellipse
	Share   string `json:"share"`
	Winding int    `json:"winding"`
}

// Row is a weighted sum of the outputs that lies in [Low, High] on one whole box. On the other box
// it is below Low on the lower face of the row's side, and above High on the upper face, each by at
// least twice the margin times the sum of the weights' magnitudes.
type Row struct {
	Weights []string `json:"weights"`
	Low     string   `json:"low"`
	High    string   `json:"high"`
}

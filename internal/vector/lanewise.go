package vector

// Copy sets dst to a.
func (v *Arithmetic) Copy(dst, a []float64) {
	check1(dst, a)
	v.copy(dst, a)
}

// Select picks then where a ≤ b, and otherwise elsewhere, NaN included.
func (v *Arithmetic) Select(dst, a, b, then, otherwise []float64) {
	check2(dst, a, b)
	insist(fits(dst, then) && fits(dst, otherwise))
	v.pick(dst, a, b, then, otherwise)
}

// AllLessEqual reports whether a ≤ b in every lane.
func (v *Arithmetic) AllLessEqual(a, b []float64) bool {
	insist(whole(len(a)) && whole(len(b)) && (fits(a, b) || fits(b, a)))
	return v.allLessEqual(a, b)
}

// Neg sets dst to -a.
func (v *Arithmetic) Neg(dst, a []float64) {
	check1(dst, a)
	v.neg(dst, a)
}

// Abs sets dst to |a|.
func (v *Arithmetic) Abs(dst, a []float64) {
	check1(dst, a)
	v.abs(dst, a)
}

// Max sets dst to the larger of a and b, or NaN if either is.
func (v *Arithmetic) Max(dst, a, b []float64) {
	check2(dst, a, b)
	v.max(dst, a, b)
}

// Min sets dst to the smaller of a and b, or NaN if either is.
func (v *Arithmetic) Min(dst, a, b []float64) {
	check2(dst, a, b)
	v.min(dst, a, b)
}

// Add sets dst to a+b.
func (v *Arithmetic) Add(dst, a, b []float64) {
	check2(dst, a, b)
	v.add(dst, a, b)
}

// Sub sets dst to a-b.
func (v *Arithmetic) Sub(dst, a, b []float64) {
	check2(dst, a, b)
	v.sub(dst, a, b)
}

// Mul sets dst to a*b.
func (v *Arithmetic) Mul(dst, a, b []float64) {
	check2(dst, a, b)
	v.mul(dst, a, b)
}

// Div sets dst to a/b.
func (v *Arithmetic) Div(dst, a, b []float64) {
	check2(dst, a, b)
	v.div(dst, a, b)
}

// Sqrt sets dst to √a.
func (v *Arithmetic) Sqrt(dst, a []float64) {
	check1(dst, a)
	v.sqrt(dst, a)
}

// MulAdd sets dst to a*b+c, rounded once or twice.
func (v *Arithmetic) MulAdd(dst, a, b, c []float64) {
	check2(dst, a, b)
	insist(fits(dst, c))
	v.mulAdd(dst, a, b, c)
}

// AddUp sets dst to at least a+b.
func (v *Arithmetic) AddUp(dst, a, b []float64) {
	check2(dst, a, b)
	v.addUp(dst, a, b)
}

// SubUp sets dst to at least a-b.
func (v *Arithmetic) SubUp(dst, a, b []float64) {
	check2(dst, a, b)
	v.subUp(dst, a, b)
}

// SubDown sets dst to at most a-b.
func (v *Arithmetic) SubDown(dst, a, b []float64) {
	check2(dst, a, b)
	v.subDown(dst, a, b)
}

// AbsMulUp sets dst to at least |a||b|.
func (v *Arithmetic) AbsMulUp(dst, a, b []float64) {
	check2(dst, a, b)
	v.absMulUp(dst, a, b)
}

// AbsDivUp sets dst to at least |a|/|b|.
func (v *Arithmetic) AbsDivUp(dst, a, b []float64) {
	check2(dst, a, b)
	v.absDivUp(dst, a, b)
}

// AbsMulAddUp sets dst to at least |a||b|+|c|.
func (v *Arithmetic) AbsMulAddUp(dst, a, b, c []float64) {
	check2(dst, a, b)
	insist(fits(dst, c))
	v.absMulAddUp(dst, a, b, c)
}

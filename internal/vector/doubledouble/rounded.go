package doubledouble

// Add implements [taylor.Arithmetic].
func (d *Arithmetic) Add(dst, a, b []Number) {
	check(dst, a, b)
	d.add(dst, a, b)
}

// Sub implements [taylor.Arithmetic].
func (d *Arithmetic) Sub(dst, a, b []Number) {
	check(dst, a, b)
	d.sub(dst, a, b)
}

// Mul implements [taylor.Arithmetic].
func (d *Arithmetic) Mul(dst, a, b []Number) {
	check(dst, a, b)
	d.mul(dst, a, b)
}

// Div implements [taylor.Arithmetic].
func (*Arithmetic) Div(dst, a, b []Number) {
	check(dst, a, b)
	binary(div)(dst, a, b)
}

// MulAdd implements [taylor.Arithmetic].
func (d *Arithmetic) MulAdd(dst, a, b, c []Number) {
	check(dst, a, b, c)
	d.mulAdd(dst, a, b, c)
}

// Sqrt implements [taylor.Arithmetic].
func (*Arithmetic) Sqrt(dst, a []Number) {
	check(dst, a)
	for i := range dst {
		dst[i] = sqrt(a[i&mask(a)])
	}
}

// AddUp implements [taylor.Arithmetic].
func (d *Arithmetic) AddUp(dst, a, b []Number) {
	check(dst, a, b)
	d.addUp(dst, a, b)
}

// SubUp implements [taylor.Arithmetic].
func (d *Arithmetic) SubUp(dst, a, b []Number) {
	check(dst, a, b)
	d.subUp(dst, a, b)
}

// SubDown implements [taylor.Arithmetic].
func (d *Arithmetic) SubDown(dst, a, b []Number) {
	check(dst, a, b)
	d.subDown(dst, a, b)
}

// AbsMulUp implements [taylor.Arithmetic].
func (d *Arithmetic) AbsMulUp(dst, a, b []Number) {
	check(dst, a, b)
	d.absMulUp(dst, a, b)
}

// AbsDivUp implements [taylor.Arithmetic].
func (*Arithmetic) AbsDivUp(dst, a, b []Number) {
	check(dst, a, b)
	binary(absDivUp)(dst, a, b)
}

// AbsMulAddUp implements [taylor.Arithmetic].
func (d *Arithmetic) AbsMulAddUp(dst, a, b, c []Number) {
	check(dst, a, b, c)
	d.absMulAddUp(dst, a, b, c)
}

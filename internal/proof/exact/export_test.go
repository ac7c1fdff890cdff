package exact

// DifferenceByAlgebra has no numerical probe in front, which would hide a wrong identity.
var DifferenceByAlgebra = differenceByAlgebra

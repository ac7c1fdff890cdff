package spec

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// maxCells leaves room for the grids and a header beside the most entries.
const maxCells = 2*expr.MaxTableEntries + 1000

// row is a line of a table that is not empty, without the empty cells at its end.
type row struct {
	line  int
	cells []string
}

// parseTable reads CSV as spreadsheets save it. It skips the rows above the numbers.
func parseTable(name, text string) (*expr.Table, error) {
	if len(text) > MaxTableBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxTableBytes>>20)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	// Commas come last, since they may be decimal ones.
	for _, separator := range "\t;," {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		rows, err := readRows(text, separator)
		if err != nil {
			return nil, err
		}
		if first := slices.IndexFunc(rows, row.isNumbers); first >= 0 {
			return tableOf(name, rows, first, separator)
		}
	}
	return nil,
		errors.New("no row has two or more numbers and nothing else; remove any column of text or gaps, and " +
			"separate the numbers by commas, semicolons or tabs")
}

func readRows(text string, separator rune) (rows []row, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	for entries := 0; entries <= maxCells; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		length := 0
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				length = i + 1
			}
		}
		if line, _ := reader.FieldPos(0); length > 0 {
			rows, entries = append(rows, row{line, cells[:length]}), entries+length
		}
	}
	return nil, fmt.Errorf("it has more than the limit of %d entries", expr.MaxTableEntries)
}

// indent counts the empty cells at the start.
func (r row) indent() int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
}

func (r row) isNumbers() bool {
	return len(r.cells)-r.indent() > 1 && all(r.cells[r.indent():], looksNumeric)
}

// startsWithNumber tells damaged data from a header.
func (r row) startsWithNumber(indent int) bool {
	return indent < len(r.cells) && looksNumeric(r.cells[indent])
}

// looksNumeric is generous, so that a row with a number that cannot be read is no header.
func looksNumeric(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789.,+-−eE/") == ""
}

// tableOf takes the rows, and the first of them that holds only numbers.
func tableOf(name string, rows []row, first int, separator rune) (*expr.Table, error) {
	// The last row has the table's shape, which the first lacks if its corner is empty.
	indent, width := rows[len(rows)-1].indent(), len(rows[first].cells)
	if indent > rows[first].indent() || width-indent < 2 {
		indent = rows[first].indent()
	}
	for first > 0 && rows[first-1].startsWithNumber(indent) {
		first--
		if len(rows[first].cells) != width {
			return nil, misfit(rows[first], rows[first+1])
		}
	}
	isMatrix := width-indent > 2
	if above := max(first-1, 0); isMatrix && rows[first].indent() == indent && above < first {
		// The corner is text, or else that row names the columns.
		// If it has a number it is the grid, however damaged: skipping it would make a grid of the first values.
		cells := rows[above].cells
		names := slices.DeleteFunc(slices.Clone(cells[min(indent+1, len(cells)):]), func(cell string) bool { return cell == "" })
		switch isGrid := slices.ContainsFunc(names, looksNumeric); {
		case isGrid && len(cells) != width:
			return nil, misfit(rows[above], rows[first])
		case isGrid:
			first = above
		case 2*len(names) >= width-indent-1: // a title fills fewer than half of the columns
			return nil, fmt.Errorf("line %d: a table has two columns, or is a matrix whose first row holds numbers, "+
				"and this has %d columns with names", rows[above].line, width-indent)
		}
	}
	rows = rows[first:]
	for i, r := range rows {
		if len(r.cells) != width || r.indent() < indent && (i > 0 || !isMatrix) {
			return nil, misfit(r, rows[0])
		}
		rows[i].cells = r.cells[indent:]
	}
	if isMatrix {
		rows[0].cells[0] = "0"
	}
	numbers, err := parseCells(rows, indent, separator)
	if err != nil {
		return nil, err
	}
	return gridded(name, numbers, rows, isMatrix)
}

func misfit(r, other row) error {
	const format = "line %d: it has %s, and line %d has %d; fill any gap, and remove what is not part of the table"
	return fmt.Errorf(format, r.line, counted(len(r.cells), "cell"), other.line, len(other.cells))
}

// parseCells reads numbers with decimal points or with decimal commas.
func parseCells(rows []row, indent int, separator rune) ([][]*big.Rat, error) {
	if err := checkDecimalMark(rows, separator); err != nil {
		return nil, err
	}
	numbers := make([][]*big.Rat, len(rows))
	for i, r := range rows {
		for j, cell := range r.cells {
			value, err := number.ParseRat(strings.Replace(cell, ",", ".", 1))
			if cell == "" {
				err = errors.New("the cell is empty; a table has no gaps")
			} else if errors.Is(err, number.ErrSyntax) {
				err = fmt.Errorf("%s is not a plain number, without a unit or a thousands separator",
					number.Quote(cell))
			}
			if err != nil {
				return nil, fmt.Errorf("line %d, cell %d: %w", r.line, indent+j+1, err)
			}
			numbers[i] = append(numbers[i], value)
		}
	}
	return numbers, nil
}

// checkDecimalMark refuses a table in which a point or a comma may separate thousands. The mark that
// goes with the separator is taken to be decimal, and the other only if some number shows it to be.
func checkDecimalMark(rows []row, separator rune) error {
	usual, other := ".", ","
	if separator == ';' {
		usual, other = other, usual
	}
	var example string
	var line int
	hasUsual, isDecimal := false, false
	for _, r := range rows {
		for _, cell := range r.cells {
			hasUsual = hasUsual || strings.Contains(cell, usual)
			if whole, fraction, found := strings.Cut(strings.TrimLeft(cell, "+-−"), other); found {
				isDecimal = isDecimal || len(fraction) != 3 || whole == "" || whole[0] == '0' || len(whole) > 3
				if example == "" {
					example, line = cell, r.line
				}
			}
		}
	}
	if example != "" && (hasUsual || !isDecimal) {
		const format = "line %d: the %q in %s may separate thousands; save the table without such separators, and with %q for decimals"
		return fmt.Errorf(format, line, other, number.Quote(example), usual)
	}
	return nil
}

// gridded takes the grids off the numbers, and turns those that fall.
func gridded(name string, numbers [][]*big.Rat, rows []row, isMatrix bool) (*expr.Table, error) {
	var across []*big.Rat
	if isMatrix {
		across, numbers = numbers[0][1:], numbers[1:]
		if i := firstOutOfOrder(across); i >= 0 {
			return nil, outOfOrder(rows[0].line, rows[0].cells[1+i], "first row")
		}
		rows = rows[1:]
	}
	if len(numbers) < 2 {
		return nil, errors.New("a table needs two or more rows of values")
	}
	down := make([]*big.Rat, len(numbers))
	for i := range numbers {
		down[i], numbers[i] = numbers[i][0], numbers[i][1:]
	}
	if i := firstOutOfOrder(down); i >= 0 {
		return nil, outOfOrder(rows[i].line, rows[i].cells[0], "first column")
	}
	if falls(down) {
		slices.Reverse(down)
		slices.Reverse(numbers)
	}
	if isMatrix && falls(across) {
		slices.Reverse(across)
		for _, values := range numbers {
			slices.Reverse(values)
		}
	}
	return expr.NewTable(name, down, across, slices.Concat(numbers...))
}

func falls(grid []*big.Rat) bool { return grid[0].Cmp(grid[1]) > 0 }

// firstOutOfOrder returns -1 if a grid rises throughout, or falls throughout.
func firstOutOfOrder(grid []*big.Rat) int {
	for i := 1; i < len(grid); i++ {
		if order := grid[i-1].Cmp(grid[i]); order == 0 || order > 0 != falls(grid) {
			return i
		}
	}
	return -1
}

func outOfOrder(line int, cell, grid string) error {
	return fmt.Errorf("line %d: %s is repeated or out of order; the %s must rise or fall throughout", line, cell, grid)
}

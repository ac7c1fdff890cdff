package paper

// Source names one of the two papers.
type Source string

// The papers.
const (
	YZZ   Source = "Yang, Zhou and Zhou"
	Hwang Source = "Hwang"
)

// Status says how far a claim is established.
type Status string

// The statuses that are on record.
const (
	// Proved claims follow from the checks, together with any written steps that they name.
	Proved Status = "proved"
	// OnInstances claims are general, and the checks prove some cases of them.
	OnInstances Status = "checked on instances"
	// Repaired claims, or their proofs, have a slip, and the checks are of the mended form.
	Repaired Status = "holds after a repair"
	// False claims have a witness against them.
	False Status = "false as printed"
	// Experiment claims report training runs, which prove nothing general.
	Experiment Status = "experiment"
	// Cited claims are beyond the reach of the checks.
	Cited Status = "cited, not checked"
)

// The statuses of a claim whose run did not confirm its record.
const (
	Undecided Status = "undecided"
	Different Status = "differs from the record"
)

// Outcome compares a run with the record. The values are ordered from best to worst.
type Outcome int

// The outcomes.
const (
	Matches    Outcome = iota
	Unfinished         // the context ended first
	Differs
)

func (o Outcome) String() string { return [...]string{"matches", "undecided", "differs"}[o] }

// MarshalText writes the outcome's name.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// Claim is one item of a paper, with what running its checks found.
type Claim struct {
	// ID is stable, such as "yzz-lemma-15", "yzz-figure-3" or "hwang-corollary-12".
	ID     string `json:"id"`
	Source Source `json:"paper"`
	// Title is the paper's name for the item, such as "Lemma 15".
	Title string `json:"title"`
	// Topic is the statement in a few words.
	Topic     string `json:"topic"`
	Statement string `json:"statement"`
	// Status is Recorded if the claim is Matched, and otherwise Undecided or Different.
	Status   Status `json:"status"`
	Recorded Status `json:"recorded"`
	Matched  bool   `json:"matched"`
	// Evidence is Finding, then the Text of each check, then Argument, one to a line.
	Evidence string `json:"evidence"`
	// Finding says in a sentence or two why the record is what it is.
	Finding string  `json:"finding"`
	Checks  []Check `json:"checks"`
	// Argument holds the steps that no machine has checked. It is empty if there are none.
	Argument string `json:"argument,omitempty"`
	// Command runs this claim's checks again.
	Command string `json:"command"`
}

// Check is one computation.
type Check struct {
	// Text says what was computed and what came out.
	Text    string  `json:"text"`
	Outcome Outcome `json:"outcome"`
	// Command, if set, does the same computation by itself, and exits with Exit.
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit,omitempty"`
	// Rocq says that the command's certificate can be exported as a theorem, by verify check --rocq.
	Rocq bool `json:"rocq,omitempty"`
}

// Worst returns the worst outcome among the checks of the claims.
func Worst(claims []Claim) (worst Outcome) {
	for _, claim := range claims {
		for _, c := range claim.Checks {
			worst = max(worst, c.Outcome)
		}
	}
	return worst
}

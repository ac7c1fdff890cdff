package certificate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

const (
	formatName    = "minwidth-certificate"
	formatVersion = 1
	// MaxFileBytes leaves as much room for the proof as for the largest network.
	MaxFileBytes = 2 * network.MaxFileBytes
)

var errTooLarge = fmt.Errorf("the certificate is larger than the limit of %d MiB", MaxFileBytes>>20)

// Kind says what sort of statement a claim is, and so which checker reads it.
type Kind string

// The kinds.
const (
	KindSup      Kind = "sup"      // a [Claim] and a [Proof]
	KindFit      Kind = "fit"      // a [FitClaim] and the Proof of package fit
	KindCrossing Kind = "crossing" // a [CrossingClaim] and a [CrossingProof]
	KindClaims   Kind = "claims"   // a [ClaimsClaim] and a [ClaimsProof]
	KindTurn     Kind = "turn"     // a [TurnClaim] and a [TurnProof]
)

// File is the envelope that certificates of every kind share.
type File struct {
	Format  string         `json:"format"`
	Version int            `json:"version"`
	Kind    Kind           `json:"kind"`
	Claim   jsontext.Value `json:"claim"`
	Proof   jsontext.Value `json:"proof"`
	// Digest reveals accidental changes to those who build on a proof without checking it.
	// Anyone can compute it, so no checker reads it.
	Digest string `json:"digest"`
}

// WriteFile writes a certificate whole or not at all.
func WriteFile(path string, kind Kind, claim, proof any) error {
	data, err := Marshal(kind, claim, proof)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

// NewFile puts a claim and its proof in an envelope.
func NewFile(kind Kind, claim, proof any) (*File, error) {
	claimText, claimErr := json.Marshal(claim, json.Deterministic(true))
	proofText, proofErr := json.Marshal(proof)
	if err := cmp.Or(claimErr, proofErr); err != nil {
		return nil, err
	}
	return &File{formatName, formatVersion, kind, claimText, proofText, digest(claimText, proofText)}, nil
}

// Marshal writes a claim and its proof in an envelope, with a line for each.
func Marshal(kind Kind, claim, proof any) ([]byte, error) {
	f, err := NewFile(kind, claim, proof)
	if err != nil {
		return nil, err
	}
	data := fmt.Appendf(nil, "{\"format\":%q,\"version\":%d,\"kind\":%q,\n\"claim\":%s,\n\"proof\":%s,\n\"digest\":%q}\n",
		f.Format, f.Version, f.Kind, []byte(f.Claim), []byte(f.Proof), f.Digest)
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	return data, nil
}

func digest(claim, proof []byte) string {
	hash := sha256.New()
	hash.Write(claim)
	hash.Write(proof)
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Intact reports whether the claim and the proof, white space aside, match the digest.
func (f *File) Intact() bool {
	return f.Claim.Compact() == nil && f.Proof.Compact() == nil && digest(f.Claim, f.Proof) == f.Digest
}

// ReadFile reads an envelope.
func ReadFile(path string) (*File, error) {
	data, err := network.ReadAtMost(path, MaxFileBytes, errTooLarge)
	if err != nil {
		return nil, err
	}
	f, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Parse reads an envelope. A missing kind is [KindSup].
func Parse(data []byte) (*File, error) {
	const remedy = "give a file that --certificate wrote"
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%w; save the file as UTF-8", err)
	}
	// Another reader might take a stray key, such as "Claim", for the real one.
	var envelope struct {
		File
		Stray map[string]jsontext.Value `json:",embed"`
	}
	f := &envelope.File
	f.Kind = KindSup
	switch err := json.Unmarshal(text, &envelope); {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("the file is empty; " + remedy)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", damaged("certificate", err), remedy)
	case f.Format != formatName:
		return nil, fmt.Errorf("the format is %s, not %q; %s", number.Quote(f.Format), formatName, remedy)
	case f.Version != formatVersion:
		return nil, fmt.Errorf("the certificate has version %d, and this program reads version %d; use the program that wrote it", f.Version, formatVersion)
	case len(envelope.Stray) > 0:
		return nil, fmt.Errorf("the certificate has the unknown key %s; %s", number.Quote(slices.Min(slices.Collect(maps.Keys(envelope.Stray)))), remedy)
	case f.Claim.Kind() != '{' || f.Proof.Kind() != '{':
		return nil, errors.New(`the certificate needs a "claim" and a "proof", each an object; ` + remedy)
	}
	return f, nil
}

// Decode reads the claim and the proof. It refuses a key that it does not know, which might be
// a part of the claim that nobody would check.
func (f *File) Decode(claim, proof any) error {
	if err := json.Unmarshal(f.Claim, claim, json.RejectUnknownMembers(true)); err != nil {
		return damaged("claim", err)
	}
	if err := json.Unmarshal(f.Proof, proof, json.RejectUnknownMembers(true)); err != nil {
		return damaged("proof", err)
	}
	return nil
}

// damaged words a decoder's error without the names of Go types.
func damaged(part string, err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		cause := cmp.Or(semantic.Err, errors.New("the value has the wrong type"))
		return fmt.Errorf("the %s is damaged at %s: %w", part, number.Quote(cmp.Or(string(semantic.JSONPointer), "/")), cause)
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the %s is damaged at byte %d: %w", part, syntactic.ByteOffset, syntactic.Err)
	}
	return err
}

// Package spec compiles claims about networks, as their author wrote them, into one graph and
// conditions on its outputs.
//
// A [Source] is the text, from a claims file or from the command line, with the networks and tables
// that it names. [Source.Compile] gives a [Spec], which no longer depends on the syntax. Package
// claims answers it. A certificate holds the source, and its checker compiles that again, so this
// package is trusted and holds no search.
//
// The file docs/claims.md specifies the language.
package spec

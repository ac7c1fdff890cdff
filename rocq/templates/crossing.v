{{template "header.v" .Theorem}}{{with .Data}}{{$c := .}}
(* The map g goes from R^{{.Inputs}} to R^{{.Outputs}}. Outputs 2k-1 and 2k are g1 and g2 at input k,
   so each condition of Lemma 11 of Yang, Zhou and Zhou is the same statement for every k. *)
{{range .Coordinates}}
Definition {{.Name}} (t : R) : R :=
{{- range .Edges}}
  {{if .End}}if Rle_dec t {{.End.Argument}} then {{.Value}} else{{else}}{{.Value}}.{{end}}
{{- end}}
{{end}}
Definition first_arc (t : R) : Prop := {{.I.Lo}} <= t <= {{.I.Hi}}.
Definition second_arc (t : R) : Prop := {{.J.Lo}} <= t <= {{.J.Hi}}.

Definition disjoint : Prop := forall t : R, ~ (first_arc t /\ second_arc t).
{{if .Isolated}}
(* Condition (1): exactly the two arcs lie in the closed unit square. *)
Definition isolated : Prop := forall t : R, {{.Domain.Lo}} <= t <= {{.Domain.Hi}} ->
  (-1 <= g1 t <= 1 /\ -1 <= g2 t <= 1 <-> first_arc t \/ second_arc t).
{{end}}
{{- $x := index .Coordinates 0}}{{$y := index .Coordinates 1}}
(* Conditions (2) and (3) ask that these be negative. M is their greatest value. *)
Definition product_1 (t : R) : R := (g1 {{$x.From.Argument}} - g1 t) * (g1 {{$x.To.Argument}} - g1 t).
Definition product_2 (t : R) : R := (g2 t - g2 {{$y.From.Argument}}) * (g2 t - g2 {{$y.To.Argument}}).
Definition M : R := {{.M}}.
Definition products : Prop :=
  M < 0 /\
  (forall t : R, second_arc t -> product_1 t <= M) /\
  (forall t : R, first_arc t -> product_2 t <= M) /\
  {{if .Attains}}first_arc {{.At.Argument}} /\ product_2
  {{- else}}second_arc {{.At.Argument}} /\ product_1{{end}} {{.At.Argument}} = M.

(* If f is closer to g than the margin, then f(s) - f(t) has strictly opposite signs on opposite faces
   of the two arcs' box. CITED, not proved here: by the Poincaré-Miranda theorem it then has a zero,
   so a continuous f is not injective. *)
Definition margin : R := {{.Margin}}.
Definition signs : Prop :=
  (forall t : R, second_arc t -> g1 {{$x.From.Argument}} + 2 * margin <= g1 t <= g1 {{$x.To.Argument}} - 2 * margin) /\
  (forall t : R, first_arc t -> g2 {{$y.From.Argument}} + 2 * margin <= g2 t <= g2 {{$y.To.Argument}} - 2 * margin).

Definition claim : Prop := disjoint /\ {{if .Isolated}}isolated /\ {{end}}products /\ signs.

(** * The proof *)

Ltac edges :=
  unfold first_arc, second_arc, product_1, product_2, M, margin, g1, g2; intros;
  repeat (destruct Rle_dec; try (exfalso; lra)); (lra || nra).

Theorem certified : claim.
Proof.
  split; [unfold disjoint; edges|].
{{- if .Isolated}}
  split; [unfold isolated; edges|].
{{- end}}
  split; [split; [edges|split; [edges|split; edges]]|split; edges].
Qed.
{{- end}}

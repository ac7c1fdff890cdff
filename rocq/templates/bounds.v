{{template "header.v" .Theorem}}{{with .Data}}{{$s := .}}
{{- range .About}}
(* {{comment .}} *)
{{- end}}
{{range .Functions}}
Definition {{.Name}} (x : R) : R := {{.Body}}. (* {{comment .Spelling}} *)
{{- end}}
{{range .Values}}
Definition {{.Name}} {{$s.Parameters}} : R := {{.Body}}.
{{- end}}

(* Rocq gives ln, sqrt, Rpower and division a value everywhere. So where the problem applies one,
   the statement also asserts that its argument is in the true domain. *)
{{range .Propositions}}
(* {{comment .Comment}} *)
Definition {{.Name}} : Prop :=
{{- if not .Point}}
  forall x : R,{{with .Lo}} {{.}} <= x ->{{end}}{{with .Hi}} x <= {{.}} ->{{end}}
{{- else if $s.NamesInputs}}{{range $i, $value := .Point}}
  let {{index $s.Inputs $i}} := {{$value}} in{{end}}
{{- else}}
  let x (i : Z) : R := match i with
{{- range $i, $value := .Point}}
    | {{$i}}%Z => {{$value}}
{{- end}}
    | _ => 0 end in
{{- end}}
  {{.Body}}.
{{end}}
Definition claim : Prop :=
  {{range $i, $p := .Propositions}}{{if $i}} /\ {{end}}{{.Name}}{{end}}{{with .Comparison}} /\ {{.}}{{end}}.

(** * The proof *)

{{template "checker.v"}}
{{range .Functions}}
Definition {{.Name}}_code := {{.Body.Code}}.
{{- end}}

Definition steps : program := [
{{- range $i, $value := .Values}}{{if $i}};{{end}}
  ({{.Index}}%N, {{.Body.Code}})
{{- end}}].

Definition values {{.Parameters}} (i : N) : R :=
  match i with
{{- range $i, $input := .Inputs}}
  | {{$i}}%N => {{$input}}
{{- end}}
{{- range .Values}}
  | {{.Index}}%N => {{.Name}} {{$s.Arguments}}
{{- end}}
  | _ => 0
  end.
Strategy expand [values fst snd].

Lemma steps_hold {{.Parameters}} : solves (values {{.Arguments}}) steps.
Proof. unfold solves, steps; repeat next_step; apply Forall_nil. Qed.
{{range .Propositions}}
Lemma {{.Name}}_holds : {{.Name}}.
Proof.
{{- if .Point}}
  cbv delta [{{.Name}}]; intros {{$s.Arguments}}.
  refine (by_evaluation {{$s.PointBits}}
    ({{range $i, $value := .Point}}({{$i}}%N, {{.Code}}) :: {{end}}steps)
    {{.Body.Code}}
    (values {{$s.Arguments}}) _ _).
  - do {{len .Point}} next_step; apply steps_hold.
{{- else}}
  intros x{{if .Lo}} Lo{{end}}{{if .Hi}} Hi{{end}}.
  refine (by_bisection {{$s.Bits}} {{$s.Degree}} {{$s.Fuel}} steps
    {{.Body.Code}}
    {{with .Lo}}(Some {{.Fraction}}){{else}}None{{end}} {{with .Hi}}(Some {{.Fraction}}){{else}}None{{end}}
    (values x) (steps_hold x) {{if .Lo}}Lo{{else}}I{{end}} {{if .Hi}}Hi{{else}}I{{end}} _).
{{- end}}
  {{if .Point}}- {{end}}vm_cast_no_check (eq_refl true).
Qed.
{{end}}
Theorem certified : claim.
Proof.
{{- range $i, $p := .Propositions}}
  pose proof {{.Name}}_holds.
{{- end}}
  unfold claim; repeat (assumption || split); lra.
Qed.
{{- end}}

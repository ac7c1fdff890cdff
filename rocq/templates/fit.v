{{template "header.v" .Theorem}}{{with .Data}}
Definition leakyrelu (slope x : R) : R := Rmax x 0 + slope * Rmin x 0.

Definition target (x : R) : R := leakyrelu {{.TargetSlope.Argument}} x.

(* Every network of width 1 with one hidden layer. *)
Definition network (a b c d x : R) : R := c * leakyrelu {{.Slope.Argument}} (a * x + b) + d.

Definition within (e : R) (f : R -> R) : Prop :=
  forall x : R, {{.Lo}} <= x <= {{.Hi}} -> Rabs (f x - target x) <= e.

Definition claim : Prop :=
{{- with .Lower}}
  (forall a b c d e : R, within e (network a b c d) -> {{.}} <= e) /\
{{- end}}
  within {{.Upper.Argument}} (network{{range .Weights}} {{.Argument}}{{end}}).

(** * The proof *)

Ltac kinks := unfold Rmax, Rmin; repeat (destruct Rle_dec; try (exfalso; nra)).

Lemma attained : within {{.Upper.Argument}} (network{{range .Weights}} {{.Argument}}{{end}}).
Proof. intros x X; apply Rabs_le; unfold network, target, leakyrelu; kinks; lra. Qed.
{{if .Lower}}
Notation A := {{.TargetSlope.Argument}} (only parsing).
Notation B := {{.Slope.Argument}} (only parsing).
Notation lo := {{.Lo.Argument}} (only parsing).
Notation hi := {{.Hi.Argument}} (only parsing).
Notation L := {{.Lower.Argument}} (only parsing).

(* A network has one knee k, with the value v there and slopes p and q in the ratio B. *)
Definition bent p q k v x := v + p * Rmin (x - k) 0 + q * Rmax (x - k) 0.
Definition in_ratio p q := p = B * q \/ q = B * p.

Lemma one_knee a b c d : exists p q k v, in_ratio p q /\ forall x, network a b c d x = bent p q k v x.
Proof.
  unfold in_ratio, network, bent. destruct (Req_dec a 0) as [->|N].
  - exists 0, 0, 0, (c * leakyrelu B b + d); split; [lra|]. intros x; rewrite Rmult_0_l, Rplus_0_l; ring.
  - replace b with (- a * (- b / a)) by now field. generalize (- b / a); intros k; unfold leakyrelu.
    destruct (Rlt_or_le 0 a); [exists (B * (c * a)), (c * a), k, d|exists (c * a), (B * (c * a)), k, d];
      (split; [auto|]); intros x; destruct (Rtotal_order x k) as [|[->|]]; kinks; nra.
Qed.

(* A knee outside the interval may as well be at its end. *)
Lemma knee_inside a b c d : exists p q k v, in_ratio p q /\ lo <= k <= hi /\
  forall x, lo <= x <= hi -> network a b c d x = bent p q k v x.
Proof.
  destruct (one_knee a b c d) as (p & q & k & v & R & E).
  destruct (Rlt_or_le k lo); [exists (B * q), q, lo, (v + q * (lo - k))|
    destruct (Rlt_or_le hi k); [exists p, (B * p), hi, (v + p * (hi - k))|exists p, q, k, v]];
    (split; [unfold in_ratio; auto|split; [lra|]]); intros x X; rewrite E; unfold bent;
    destruct (Req_dec x lo), (Req_dec x hi); subst; kinks; nra.
Qed.

(* If the error stayed below L, it would change by less than 2L between the ends, the knee and 0.
   Between two of the certificate's cuts, products of those inequalities contradict each other. *)
Definition small d := - 2 * L < d < 2 * L.
Definition changes a b c := small a /\ small b /\ small c /\ small (a + b) /\ small (b + c) /\ small (a + b + c).

Ltac past s c :=
  destruct (Rle_or_lt s c) as [|?%Rlt_le]; [nra|try match goal with _ : c <= s, H : _ <= s |- _ => clear H end].
Ltac cuts s :=
  unfold changes, small; intros; repeat match goal with H : _ /\ _ |- _ => destruct H end;
{{- range .Cuts}}
  past s {{.Argument}};
{{- end}}
  nra.

Lemma knee_left p q k : in_ratio p q -> lo <= k <= 0 ->
  ~ changes ((p - A) * (k - lo)) ((q - A) * - k) ((q - 1) * hi).
Proof. unfold not; intros [-> | ->]; [cuts q|cuts p]. Qed.

Lemma knee_right p q k : in_ratio p q -> 0 <= k <= hi ->
  ~ changes ((p - A) * - lo) ((p - 1) * k) ((q - 1) * (hi - k)).
Proof. unfold not; intros [-> | ->]; [cuts q|cuts p]. Qed.

Lemma none_closer a b c d e : within e (network a b c d) -> L <= e.
Proof.
  intros W; apply Rnot_lt_le; intros Closer.
  destruct (knee_inside a b c d) as (p & q & k & v & R & K & E).
  assert (H : forall x, lo <= x <= hi -> - L < bent p q k v x - target x < L).
  { intros x X; rewrite <- (E x X); generalize (W x X); unfold Rabs; destruct Rcase_abs; lra. }
  generalize (H lo ltac:(lra)) (H k K) (H 0 ltac:(lra)) (H hi ltac:(lra)); clear W E H Closer.
  unfold bent, target, leakyrelu.
  destruct (Rle_or_lt k 0);
    repeat first [rewrite Rmin_left by lra | rewrite Rmin_right by lra
                 | rewrite Rmax_left by lra | rewrite Rmax_right by lra];
    intros; [apply (knee_left p q k R)|apply (knee_right p q k R)]; unfold changes, small; lra.
Qed.
{{end}}
Theorem certified : claim.
Proof. exact {{if .Lower}}(conj none_closer attained){{else}}attained{{end}}. Qed.
{{- end}}

From Coq Require Import Reals Lra QArith Qreals List Bool.
From Bignums Require Import BigQ.
From Interval Require Import Xreal Interval Float_full Specific_bigint Specific_ops Primitive_ops.
From Interval Require Taylor_model.
Import ListNotations.
Open Scope R_scope.
(* A checker by reflection, with its proof of soundness. The theorems above do not mention it, so
   a reader need not study it: the kernel confirms that it proves them. *)
Module Checker.

(** Terms and formulas mirror the definitions and the statements. *)

Inductive function := Exp | Ln | Sqrt | Sin | Cos | Atan | Inv | Ramp.

Inductive term :=
  | Var (i : N) | Num (q : Q) | Pi
  | Neg (a : term) | Add (a b : term) | Sub (a b : term) | Mul (a b : term) | Pow (a : term) (n : nat)
  | Max (a b : term) | Min (a b : term) | Abs (a : term) | Cancel (a : term)
  | Apply (f : function) (a : term) | Call (body a : term).

Definition Div a b := Mul a (Apply Inv b).

Inductive formula :=
  | Le (a b : term) | Lt (a b : term) | Ne (a b : term)
  | Same (a : term) | And (p q : formula) | Or (p q : formula) | Implies (p q : formula).

Definition apply f v :=
  match f with
  | Exp => exp v | Ln => ln v | Sqrt => sqrt v | Sin => sin v | Cos => cos v | Atan => atan v
  | Inv => / v | Ramp => Rmax v 0
  end.

Definition literal q := match Qden q with 1%positive => IZR (Qnum q) | _ => Q2R q end.

Lemma literal_Q2R q : literal q = Q2R q.
Proof. destruct q as [n [d|d|]]; try easy. unfold literal, Q2R; simpl; field. Qed.

Fixpoint eval (value : N -> R) t :=
  match t with
  | Var i => value i | Num q => literal q | Pi => PI
  | Neg a => - eval value a
  | Add a b => eval value a + eval value b
  | Sub a b => eval value a - eval value b
  | Mul a b => eval value a * eval value b
  | Pow a n => eval value a ^ n
  | Max a b => Rmax (eval value a) (eval value b)
  | Min a b => Rmin (eval value a) (eval value b)
  | Abs a => Rabs (eval value a)
  | Cancel a => eval value a - eval value a
  | Apply f a => apply f (eval value a)
  | Call body a => eval (fun _ => eval value a) body
  end.

Fixpoint holds value p :=
  match p with
  | Le a b => eval value a <= eval value b
  | Lt a b => eval value a < eval value b
  | Ne a b => eval value a <> eval value b
  | Same a => eval value a <= eval value a
  | And p q => holds value p /\ holds value q
  | Or p q => holds value p \/ holds value q
  | Implies p q => holds value p -> holds value q
  end.

Strategy expand [eval holds apply literal Div].

(* A program gives each of its variables a term. Variable 0 runs over a cell. *)
Definition program := list (N * term).
Definition solves value : program -> Prop := Forall (fun step => value (fst step) = eval value (snd step)).

(** Cells are closed intervals with rational or infinite ends. *)

Definition real (q : bigQ) := Q2R (BigQ.to_Q q).
Definition cell := (option bigQ * option bigQ)%type.
Definition inside (c : cell) x :=
  match fst c with Some lo => real lo <= x | None => True end /\
  match snd c with Some hi => x <= real hi | None => True end.

Definition interior c x := exists a b, inside c a /\ inside c b /\ a < x < b.

Lemma end_or_interior c x : inside c x ->
  (exists q, (fst c = Some q \/ snd c = Some q) /\ inside (Some q, Some q) x) \/ interior c x.
Proof.
  destruct c as [lo hi]; unfold interior, inside; simpl; intros [L H].
  set (a := match lo with Some q => real q | None => x - 1 end).
  set (b := match hi with Some q => real q | None => x + 1 end).
  destruct (Rlt_or_le a x); [destruct (Rlt_or_le x b)|].
  - right; exists a, b; destruct lo, hi; subst a b; repeat split; lra.
  - destruct hi as [q|]; subst b; [left; exists q; split; auto|]; lra.
  - destruct lo as [q|]; subst a; [left; exists q; split; auto|]; lra.
Qed.

Lemma real_of q : real (BigQ.of_Q q) = Q2R q.
Proof. apply Qeq_eqR, BigQ.spec_of_Q. Qed.
Lemma real_add a b : real (BigQ.add_norm a b) = real a + real b.
Proof. unfold real; rewrite <- Q2R_plus; apply Qeq_eqR, BigQ.spec_add_norm. Qed.
Lemma real_mul a b : real (BigQ.mul_norm a b) = real a * real b.
Proof. unfold real; rewrite <- Q2R_mult; apply Qeq_eqR, BigQ.spec_mul_norm. Qed.
Lemma real_opp a : real (BigQ.opp a) = - real a.
Proof. unfold real; rewrite <- Q2R_opp; apply Qeq_eqR, BigQ.spec_opp. Qed.
Lemma real_0 : real BigQ.zero = 0.
Proof. unfold real; rewrite (Qeq_eqR _ _ BigQ.spec_0); unfold Q2R; simpl; lra. Qed.
Lemma real_1 : real BigQ.one = 1.
Proof. unfold real; rewrite (Qeq_eqR _ _ BigQ.spec_1); unfold Q2R; simpl; lra. Qed.
Lemma real_inv a : real (BigQ.inv_norm a) = / real a.
Proof.
  unfold real; rewrite (Qeq_eqR _ _ (BigQ.spec_inv_norm a)).
  destruct (Qeq_dec (BigQ.to_Q a) 0) as [E|E]; [|now apply Q2R_inv].
  rewrite (Qeq_eqR _ _ E), (Qeq_eqR _ 0) by now rewrite E.
  now rewrite RMicromega.Q2R_0, Rinv_0.
Qed.
Lemma real_sign a :
  match BigQ.compare a BigQ.zero with Eq => real a = 0 | Datatypes.Lt => real a < 0 | Gt => 0 < real a end.
Proof.
  rewrite BigQ.spec_compare, <- real_0.
  destruct (Qcompare_spec (BigQ.to_Q a) (BigQ.to_Q BigQ.zero)); now (apply Qeq_eqR || apply Qlt_Rlt).
Qed.

Definition rational_image f (q : bigQ) :=
  match f with
  | Inv => Some (BigQ.inv_norm q)
  | Sqrt =>
    let (n, d) := BigQ.to_Q (BigQ.red q) in let r := BigQ.of_Q (Z.sqrt n # Pos.sqrt d) in
    match BigQ.compare r BigQ.zero, BigQ.compare (BigQ.add_norm (BigQ.mul_norm r r) (BigQ.opp q)) BigQ.zero with
    | Gt, Eq => Some r
    | _, _ => None
    end
  | _ => None
  end.

Lemma rational_image_ok f q r : rational_image f q = Some r -> apply f (real q) = real r.
Proof.
  destruct f; try easy; cbn [rational_image apply]; [|now intros [= <-]; rewrite real_inv].
  destruct (BigQ.to_Q (BigQ.red q)) as [n d]; generalize (BigQ.of_Q (Z.sqrt n # Pos.sqrt d)); intros s.
  generalize (real_sign s) (real_sign (BigQ.add_norm (BigQ.mul_norm s s) (BigQ.opp q))).
  rewrite real_add, real_mul, real_opp. do 2 destruct BigQ.compare; try easy.
  intros P E [= <-]. apply sqrt_lem_1; nra.
Qed.

(** An arithmetic encloses values on a cell, of which it keeps a view. *)

Record arithmetic (T View : Type) := {
  view : cell -> View;
  number : Q -> T; pi : T; unknown : T; variable : T;
  neg : View -> T -> T; add : View -> T -> T -> T; mul : View -> T -> T -> T;
  call : View -> function -> T -> T;
  sign : View -> T -> Xcomparison;         (* Xgt means >= 0, and Xlt means <= 0 *)
  strict_sign : View -> T -> Xcomparison }.
Arguments view {T View}. Arguments number {T View}. Arguments pi {T View}. Arguments unknown {T View}.
Arguments variable {T View}. Arguments neg {T View}. Arguments add {T View}. Arguments mul {T View}.
Arguments call {T View}. Arguments sign {T View}. Arguments strict_sign {T View}.

Definition has_sign s v := match s with Xgt => 0 <= v | Xlt => v <= 0 | Xeq => v = 0 | Xund => True end.
Definition has_strict_sign s v := match s with Xgt => 0 < v | Xlt => v < 0 | Xeq => v = 0 | Xund => True end.

Record sound {T View} (A : arithmetic T View) (w : View) (x : R) (has : T -> R -> Prop) : Prop := {
  number_ok : forall q, has (number A q) (Q2R q);
  pi_ok : has (pi A) PI;
  unknown_ok : forall v, has (unknown A) v;
  variable_ok : has (variable A) x;
  neg_ok : forall a u, has a u -> has (neg A w a) (- u);
  add_ok : forall a b u v, has a u -> has b v -> has (add A w a b) (u + v);
  mul_ok : forall a b u v, has a u -> has b v -> has (mul A w a b) (u * v);
  call_ok : forall f a u, has a u -> has (call A w f a) (apply f u);
  sign_ok : forall a u, has a u -> has_sign (sign A w a) u;
  strict_sign_ok : forall a u, has a u -> has_strict_sign (strict_sign A w a) u }.

Section Enclose.
Context {T View : Type} (A : arithmetic T View).

Definition sub w a b := add A w a (neg A w b).
Definition greater w a b :=
  let d := sub w a b in
  match sign A w d with Xgt => a | Xund => add A w b (call A w Ramp d) | _ => b end.
Definition lesser w a b := neg A w (greater w (neg A w a) (neg A w b)).
Definition size w a :=
  match sign A w a with
  | Xlt => neg A w a | Xund => add A w (call A w Ramp a) (call A w Ramp (neg A w a)) | _ => a
  end.
Fixpoint power w a n :=
  match n with
  | O => number A 1
  | 1%nat => a
  | S (S m) => let s := size w a in mul A w (mul A w s s) (power w a m)
  end.

(* Numbers are converted here once, before any cell is known. *)
Fixpoint compile t : View -> (N -> T) -> T :=
  let unary op a := let a := compile a in fun w env => op w (a w env) in
  let binary op a b := let a := compile a in let b := compile b in fun w env => op w (a w env) (b w env) in
  match t with
  | Var i => fun _ env => env i
  | Num q => let k := number A q in fun _ _ => k
  | Pi => fun _ _ => pi A
  | Neg a => unary (neg A) a
  | Add a b => binary (add A) a b
  | Sub a b => binary sub a b
  | Mul a b => binary (mul A) a b
  | Pow a n => unary (fun w v => power w v n) a
  | Max a b => binary greater a b
  | Min a b => binary lesser a b
  | Abs a => unary size a
  | Cancel _ => fun _ _ => number A 0
  | Apply f a => unary (fun w => call A w f) a
  | Call body a => let body := compile body in unary (fun w v => body w (fun _ => v)) a
  end.

Fixpoint run (steps : program) : View -> (N -> T) -> N -> T :=
  match steps with
  | [] => fun _ env => env
  | (i, t) :: rest =>
    let t := compile t in let rest := run rest in
    fun w env => let v := t w env in rest w (fun j => if N.eqb j i then v else env j)
  end.

Definition start (i : N) := if N.eqb i 0 then variable A else unknown A.

(* shows true p proves p, and shows false p refutes it. *)
Fixpoint shows (truth : bool) p w env :=
  let below (strict : bool) a b :=
    let d := compile (Sub b a) w env in
    match (if strict then strict_sign A w d else sign A w d) with Xgt => true | Xeq => negb strict | _ => false end in
  let both (a b : bool) := if truth then a && b else a || b in
  let either (a b : bool) := if truth then a || b else a && b in
  match p with
  | Le a b => if truth then below false a b else below true b a
  | Lt a b => if truth then below true a b else below false b a
  | Ne a b => truth && (below true a b || below true b a)
  | Same _ => truth
  | And p q => both (shows truth p w env) (shows truth q w env)
  | Or p q => either (shows truth p w env) (shows truth q w env)
  | Implies p q => either (shows (negb truth) p w env) (shows truth q w env)
  end.

Definition closes steps p :=
  let steps := run steps in fun c => let w := view A c in shows true p w (steps w start).

Context w x has (S : sound A w x has).

Lemma same a u v : has a u -> u = v -> has a v.
Proof. now intros H <-. Qed.
Ltac operations := repeat first [eassumption | apply (add_ok _ _ _ _ S) | apply (mul_ok _ _ _ _ S)
  | apply (neg_ok _ _ _ _ S) | apply (call_ok _ _ _ _ S)].
Ltac cases := simpl in *; unfold Rmax, Rmin, Rabs; repeat (destruct Rle_dec || destruct Rcase_abs); lra.

Lemma sub_ok a b u v : has a u -> has b v -> has (sub w a b) (u - v).
Proof. intros; unfold sub, Rminus; operations. Qed.

Lemma greater_ok a b u v : has a u -> has b v -> has (greater w a b) (Rmax u v).
Proof.
  intros Ha Hb; unfold greater. assert (D := sub_ok _ _ _ _ Ha Hb). assert (H := sign_ok _ _ _ _ S _ _ D).
  destruct sign; (eapply same; [operations|cases]).
Qed.

Lemma size_ok a u : has a u -> has (size w a) (Rabs u).
Proof.
  intros Ha; unfold size. assert (H := sign_ok _ _ _ _ S _ _ Ha).
  destruct sign; (eapply same; [operations|cases]).
Qed.

Lemma power_ok a u n : has a u -> has (power w a n) (u ^ n).
Proof.
  intros Ha; assert (Hs := size_ok _ _ Ha).
  enough (has (power w a n) (u ^ n) /\ has (power w a (Datatypes.S n)) (u ^ Datatypes.S n)) by easy.
  induction n as [|n [H0 H1]]; split; try easy.
  - eapply same; [apply (number_ok _ _ _ _ S)|apply RMicromega.Q2R_1].
  - eapply same; [apply Ha|ring].
  - cbn [power]; eapply same; [operations|simpl; unfold Rabs; destruct Rcase_abs; ring].
Qed.

Lemma compile_ok t : forall env value, (forall i, has (env i) (value i)) -> has (compile t w env) (eval value t).
Proof.
  induction t; intros env value H; cbn [compile eval]; auto using sub_ok, greater_ok, size_ok, power_ok;
    try (operations; now auto).
  - rewrite literal_Q2R; apply S.
  - apply S.
  - eapply same; [unfold lesser; operations; apply greater_ok; operations; eauto|cases].
  - eapply same; [apply S|rewrite RMicromega.Q2R_0; ring].
Qed.

Lemma run_ok value steps : solves value steps ->
  forall env, (forall i, has (env i) (value i)) -> forall i, has (run steps w env i) (value i).
Proof.
  induction 1 as [|[i t] rest E _ IH]; intros env H; [easy|]. apply IH; intros j.
  destruct (N.eqb_spec j i) as [->|]; [|easy]. simpl in E; rewrite E. now apply compile_ok.
Qed.

Lemma shows_ok env value p : (forall i, has (env i) (value i)) ->
  forall truth, shows truth p w env = true -> if truth then holds value p else ~ holds value p.
Proof.
  intros H.
  assert (L := fun a b => sign_ok _ _ _ _ S _ _ (compile_ok (Sub a b) _ _ H)).
  assert (M := fun a b => strict_sign_ok _ _ _ _ S _ _ (compile_ok (Sub a b) _ _ H)).
  induction p; intros truth.
  1-3: generalize (L a b) (L b a) (M a b) (M b a); destruct truth; cbn [shows holds eval];
    repeat match goal with |- context [match ?s with Xeq => _ | _ => _ end] => destruct s end;
    simpl; intros; try discriminate; lra.
  1: destruct truth; simpl; (easy || lra).
  all: generalize (IHp1 true) (IHp1 false) (IHp2 true) (IHp2 false); destruct truth; cbn [shows holds negb];
    rewrite ?andb_true_iff, ?orb_true_iff; tauto.
Qed.

Lemma closes_ok steps p c value :
  w = view A c -> value 0%N = x -> solves value steps -> closes steps p c = true -> holds value p.
Proof.
  intros E X H; unfold closes; rewrite <- E. apply (shows_ok _ value p) with (truth := true), run_ok; [easy|].
  intros i; unfold start. destruct (N.eqb_spec i 0) as [->|]; rewrite ?X; apply S.
Qed.
End Enclose.

(** Intervals and Taylor models come from the Interval library, in any precision. *)

Module Arithmetics (I : IntervalOps).
Module J := IntervalExt I.
Module TM := Taylor_model.TM I.

Notation "v ∈ i" := (contains (I.convert i) (Xreal v)) (at level 70).

Section Precision.
Variable prec : I.precision.

Definition fraction q := I.div prec (I.fromZ prec (Qnum q)) (I.fromZ prec (Zpos (Qden q))).
Lemma fraction_ok q : Q2R q ∈ fraction q.
Proof. apply J.div_correct; apply I.fromZ_correct. Qed.

Definition between lo hi :=
  I.meet (match lo with Some q => I.upper_extent (fraction (BigQ.to_Q q)) | None => I.whole end)
         (match hi with Some q => I.lower_extent (fraction (BigQ.to_Q q)) | None => I.whole end).
Lemma between_ok lo hi x : inside (lo, hi) x -> x ∈ between lo hi.
Proof.
  intros [L H]; apply I.meet_correct; [destruct lo|destruct hi]; try apply I.whole_correct.
  - eapply I.upper_extent_correct; [apply fraction_ok|exact L].
  - eapply I.lower_extent_correct; [apply fraction_ok|exact H].
Qed.

Definition image f i :=
  match f with
  | Exp => I.exp prec i | Ln => I.ln prec i | Sqrt => I.sqrt prec i | Sin => I.sin prec i
  | Cos => I.cos prec i | Atan => I.atan prec i | Inv => I.inv prec i
  | Ramp => let j := I.join i I.zero in I.meet j (I.abs j)
  end.
Lemma image_ok f i v : v ∈ i -> apply f v ∈ image f i.
Proof.
  intros H; destruct f; cbn [apply image]; [now apply J.exp_correct | now apply J.ln_correct
    | now apply J.sqrt_correct | now apply J.sin_correct | now apply J.cos_correct | now apply J.atan_correct
    | now apply J.inv_correct |].
  assert (M : Rmax v 0 ∈ I.join i I.zero).
  { apply I.join_correct; unfold Rmax; destruct Rle_dec; auto using J.zero_correct. }
  apply I.meet_correct; [easy|]. rewrite <- (Rabs_pos_eq _ (Rmax_r v 0)). now apply J.abs_correct.
Qed.

Lemma interval_sign i v : v ∈ i -> has_sign (I.sign_large i) v.
Proof.
  intros H; generalize (I.sign_large_correct i).
  destruct I.sign_large; intros K; try easy; specialize (K _ H); simpl in *; (easy || congruence).
Qed.
Lemma interval_strict_sign i v : v ∈ i -> has_strict_sign (I.sign_strict i) v.
Proof.
  intros H; generalize (I.sign_strict_correct i).
  destruct I.sign_strict; intros K; try easy; specialize (K _ H); simpl in *; (easy || congruence).
Qed.

(* Taylor models bound smooth functions on short cells. *)
Section Taylor.
Variable degree : nat.
Let u := (prec, degree).
Definition model_range w t := TM.eval u t w w.

Definition taylor := {|
  view c := between (fst c) (snd c);
  number q := TM.const (fraction q); pi := TM.const (I.pi prec); unknown := TM.dummy; variable := TM.var;
  neg := TM.opp u; add := TM.add u; mul := TM.mul u;
  call w f t :=
    match f with
    | Exp => TM.exp u w t | Ln => TM.ln u w t | Sqrt => TM.sqrt u w t | Sin => TM.sin u w t
    | Cos => TM.cos u w t | Atan => TM.atan u w t | Inv => TM.inv u w t
    | Ramp => TM.const (image Ramp (model_range w t))
    end;
  sign w t := I.sign_large (model_range w t);
  strict_sign w t := I.sign_strict (model_range w t) |}.

Lemma taylor_sound c x : inside c x -> exists has, sound taylor (view taylor c) x has.
Proof.
  destruct c as [lo hi]; intros X%between_ok; simpl; set (w := between lo hi) in *.
  set (has t v := exists g, TM.approximates w t g /\ (g x = Xnan \/ g x = Xreal v)); exists has.
  assert (R : forall t v, has t v -> v ∈ model_range w t).
  { intros t v (g & G & E). generalize (@TM.eval_correct u w t g G w (Xreal x) X); unfold model_range; simpl.
    destruct E as [-> | ->]; [now destruct (I.convert (TM.eval u t w w))|easy]. }
  assert (K : forall i v, v ∈ i -> has (TM.const i) v).
  { intros i v H; exists (fun _ => Xreal v); auto using TM.const_correct. }
  split; cbn [taylor number pi unknown variable neg add mul call sign strict_sign];
    auto using fraction_ok, I.pi_correct, interval_sign, interval_strict_sign.
  - intros v; exists (fun _ => Xnan); auto using TM.dummy_correct.
  - exists Xreal; auto using TM.var_correct.
  - intros a v (g & G & E); eexists; split; [apply TM.opp_correct, G|]. destruct E as [-> | ->]; auto.
  - intros a b v v' (g & G & E) (g' & G' & E'); eexists; split; [apply TM.add_correct; eassumption|].
    destruct E as [-> | ->], E' as [-> | ->]; auto.
  - intros a b v v' (g & G & E) (g' & G' & E'); eexists; split; [apply TM.mul_correct; eassumption|].
    destruct E as [-> | ->], E' as [-> | ->]; auto.
  - intros f a v H; destruct f; [..|now apply K, image_ok, R]; destruct H as (g & G & E); eexists; (split;
      [first [apply TM.exp_correct | apply TM.ln_correct | apply TM.sqrt_correct | apply TM.sin_correct
        | apply TM.cos_correct | apply TM.atan_correct | apply TM.inv_correct]; exact G|]);
      destruct E as [-> | ->]; simpl; unfold Xln', Xinv'; try destruct is_positive; try destruct is_zero; auto.
Qed.
End Taylor.

(* An exact line plus an interval settles ties and half-lines. It notes a kink at which to cut. *)
Record line := Line { slope : bigQ; level : bigQ; rest : I.type; kink : option bigQ }.

Definition on_line x t v := exists r, r ∈ rest t /\ v = real (slope t) * x + real (level t) + r.
Definition first_kink a b := match kink a with None => kink b | k => k end.
Definition is_exact t := match I.sign_large (rest t) with Xeq => true | _ => false end.
Definition is_number t := match BigQ.compare (slope t) BigQ.zero with Eq => is_exact t | _ => false end.

Lemma is_number_ok x t v : on_line x t v -> is_number t = true -> v = real (level t).
Proof.
  intros (r & H%interval_sign & ->); unfold is_number, is_exact; generalize (real_sign (slope t)).
  destruct BigQ.compare, I.sign_large; try easy. simpl in H; intros -> _; lra.
Qed.

Definition line_range (c : cell) t :=
  let at_end := option_map (fun q => BigQ.add_norm (BigQ.mul_norm (slope t) q) (level t)) in
  I.add prec
    match BigQ.compare (slope t) BigQ.zero with
    | Eq => fraction (BigQ.to_Q (level t))
    | Gt => between (at_end (fst c)) (at_end (snd c))
    | Datatypes.Lt => between (at_end (snd c)) (at_end (fst c))
    end (rest t).

Lemma line_range_ok c x t v : inside c x -> on_line x t v -> v ∈ line_range c t.
Proof.
  intros [L H] (r & R & ->); apply J.add_correct; [|easy]. assert (E := real_sign (slope t)).
  destruct BigQ.compare; [rewrite E, Rmult_0_l, Rplus_0_l; apply fraction_ok|..]; apply between_ok;
    destruct c as [[lo|] [hi|]]; split; cbn [fst snd option_map] in *; rewrite ?real_add, ?real_mul; (easy || nra).
Qed.

Definition exactly q := Line BigQ.zero q I.zero.
Definition roughly i := Line BigQ.zero BigQ.zero i.
Definition scale q t :=
  Line (BigQ.mul_norm q (slope t)) (BigQ.mul_norm q (level t)) (I.mul prec (fraction (BigQ.to_Q q)) (rest t)).
(* A value near 1 is measured from 1, so that a later factor does not round its limit. *)
Definition anchored i :=
  let from_one := I.sub prec i (I.fromZ prec 1) in
  if I.subset (I.abs from_one) (between None (Some (BigQ.of_Q (1 # 4))))
  then Line BigQ.zero BigQ.one from_one else roughly i.

Ltac line r := exists r; cbn [slope level rest exactly roughly scale];
  rewrite ?real_add, ?real_mul, ?real_opp, ?real_0, ?real_1; split; [|try ring].

Lemma exactly_ok x q k : on_line x (exactly q k) (real q).
Proof. line 0; apply J.zero_correct. Qed.
Lemma roughly_ok x i v k : v ∈ i -> on_line x (roughly i k) v.
Proof. intros; now line v. Qed.
Lemma scale_ok x q t v k : on_line x t v -> on_line x (scale q t k) (real q * v).
Proof. intros (r & R & ->); line (real q * r). apply J.mul_correct; [apply fraction_ok|easy]. Qed.
Lemma anchored_ok x i v k : v ∈ i -> on_line x (anchored i k) v.
Proof.
  intros H; unfold anchored; destruct I.subset; [|now apply roughly_ok].
  line (v - 1). apply J.sub_correct; [easy|apply I.fromZ_correct].
Qed.

(* In an open cell, a sloping line that keeps its sign has no zero. *)
Definition line_sign (open : bool) c t :=
  (if open && is_exact t && negb (is_number t) then I.sign_large else I.sign_strict) (line_range c t).

Lemma line_sign_ok open c x t v :
  inside c x -> (open = true -> interior c x) -> on_line x t v -> has_strict_sign (line_sign open c t) v.
Proof.
  intros X O H; assert (R := line_range_ok _ _ _ _ X H); unfold line_sign.
  destruct (open && is_exact t && negb (is_number t)) eqn:E; [|now apply interval_strict_sign].
  apply andb_prop in E as [E N]; apply andb_prop in E as [W E].
  destruct (O W) as (a & b & A & B & ?), H as (r & H & ->).
  assert (K : forall y, inside c y ->
    has_sign (I.sign_large (line_range c t)) (real (slope t) * y + real (level t) + r)).
  { intros y Y; apply interval_sign, (line_range_ok _ _ _ _ Y); now exists r. }
  generalize (K a A) (K b B) (K x X) (real_sign (slope t)); unfold is_number in N; rewrite E in N.
  destruct BigQ.compare; [easy|..]; destruct (I.sign_large (line_range c t)); simpl; intros; (easy || nra).
Qed.

Definition lines open := {|
  view c := c;
  number q := exactly (BigQ.of_Q q) None; pi := roughly (I.pi prec) None; unknown := roughly I.whole None;
  variable := Line BigQ.one BigQ.zero I.zero None;
  neg _ t := Line (BigQ.opp (slope t)) (BigQ.opp (level t)) (I.neg (rest t)) (kink t);
  add _ a b := Line (BigQ.add_norm (slope a) (slope b)) (BigQ.add_norm (level a) (level b))
                    (I.add prec (rest a) (rest b)) (first_kink a b);
  mul c a b :=
    (if is_number a then scale (level a) b else if is_number b then scale (level b) a
     else roughly (I.mul prec (line_range c a) (line_range c b))) (first_kink a b);
  call c f t :=
    let root := match f, kink t with
      | Ramp, None => if is_exact t then Some (BigQ.opp (BigQ.div_norm (level t) (slope t))) else None
      | _, k => k end in
    match (if is_number t then rational_image f (level t) else None) with
    | Some q => exactly q root
    | None => anchored (image f (line_range c t)) root
    end;
  sign c t := I.sign_large (line_range c t);
  strict_sign := line_sign open |}.

Lemma lines_sound open c x : inside c x -> (open = true -> interior c x) -> sound (lines open) c x (on_line x).
Proof.
  intros X O; assert (R := fun t v => line_range_ok c x t v X).
  split; cbn [lines number pi unknown variable neg add mul call sign strict_sign];
    auto using roughly_ok, I.pi_correct, I.whole_correct, interval_sign.
  - intros q; rewrite <- real_of; apply exactly_ok.
  - line 0; apply J.zero_correct.
  - intros a u (r & H & ->); line (- r). now apply J.neg_correct.
  - intros a b u v (r & H & ->) (s & K & ->); line (r + s). now apply J.add_correct.
  - intros a b u v Ha Hb. destruct (is_number a) eqn:Ea; [|destruct (is_number b) eqn:Eb].
    + rewrite (is_number_ok _ _ _ Ha Ea). now apply scale_ok.
    + rewrite (is_number_ok _ _ _ Hb Eb), Rmult_comm. now apply scale_ok.
    + apply roughly_ok, J.mul_correct; auto.
  - intros f a u H. destruct (is_number a) eqn:E; [destruct rational_image eqn:F|];
      auto using anchored_ok, image_ok.
    rewrite (is_number_ok _ _ _ H E), (rational_image_ok _ _ _ F). apply exactly_ok.
  - intros a u; now apply line_sign_ok.
Qed.
End Precision.
End Arithmetics.

Module BigFloat := SpecificFloat BigIntRadix2.
Module BigInterval := FloatIntervalFull BigFloat.
Module FloatInterval := FloatIntervalFull PrimitiveFloat.
Module Big := Arithmetics BigInterval.
Module Fast := Arithmetics FloatInterval.

(** Bisection. Where it cuts, and which arithmetic it tries, cannot make it unsound. *)

Definition middle (c : cell) : bigQ :=
  match c with
  | (Some lo, Some hi) => BigQ.div_norm (BigQ.add_norm lo hi) 2
  | (Some lo, None) => BigQ.add_norm lo (BigQ.max 1 (BigQ.max lo (- lo)))
  | (None, Some hi) => BigQ.sub_norm hi (BigQ.max 1 (BigQ.max hi (- hi)))
  | (None, None) => 0
  end%bigQ.

(* If float64 fails on this sliver of a cell, halving the cell will not help it. *)
Definition sliver (c : cell) : cell :=
  match c with
  | (Some lo, Some hi) => let m := middle c in (Some m, Some (m + (hi - lo) / 1048576)%bigQ)
  | _ => c
  end.

(* Floats are dense at 0, so no sliver reveals a tie there. *)
Definition is_tiny (c : cell) :=
  match c with
  | (Some lo, Some hi) => match (hi - lo ?= 1 / 2 ^ 48)%bigQ with Gt => false | _ => true end
  | _ => false
  end.

(* This term has a kink wherever the truth of p may change. *)
Fixpoint terms p :=
  match p with
  | Le a b | Lt a b | Ne a b => Abs (Sub a b)
  | Same a => a
  | And p q | Or p q | Implies p q => Add (terms p) (terms q)
  end.

Fixpoint has_cases p :=
  match p with Or _ _ | Implies _ _ => true | And p q => has_cases p || has_cases q | _ => false end.

(* Where one case of p takes over from another, the ends of a cell need a proof of their own. *)
Definition closes_exactly prec steps p :=
  let closed := closes (Big.lines prec false) steps p in
  let open := closes (Big.lines prec true) steps p in
  let at_end e := match e with Some q => closed (Some q, Some q) | None => true end in
  fun c => if has_cases p then if open c then at_end (fst c) && at_end (snd c) else false else closed c.

Lemma closes_exactly_ok prec steps p c value :
  solves value steps -> inside c (value 0%N) -> closes_exactly prec steps p c = true -> holds value p.
Proof.
  intros H X; unfold closes_exactly.
  assert (K := fun o c X O => closes_ok _ _ _ _ (Big.lines_sound prec o c _ X O) steps p c _ eq_refl eq_refl H).
  destruct has_cases; [|now apply K]. destruct (closes _ _ _ c) eqn:C; [|easy]. intros [L U]%andb_prop.
  destruct (end_or_interior _ _ X) as [(q & [E|E] & Q)|]; [rewrite E in L|rewrite E in U|now apply (K true c)];
    now apply (K false _ Q).
Qed.

Section Bisect.
Local Open Scope lazy_bool_scope.
Variables (fast exact precise : cell -> bool) (kink : cell -> option bigQ).

Fixpoint bisect (fuel : nat) (hard : bool) (c : cell) :=
  match fuel with
  | O => false
  | S fuel =>
    let bounded := match c with (Some _, Some _) => true | _ => false end in
    if bounded &&& fast c then true else
    let hard := negb bounded ||| is_tiny c ||| ((hard || Nat.eqb (fuel mod 2) 0) &&& negb (fast (sliver c))) in
    if hard &&& (exact c ||| (bounded &&& precise c)) then true else
    let m := match (if hard then kink c else None) with Some k => k | None => middle c end in
    let hopeless := hard &&& Nat.even fuel &&& negb (exact (Some m, Some m) ||| precise (Some m, Some m)) in
    negb hopeless &&& bisect fuel hard (fst c, Some m) &&& bisect fuel hard (Some m, snd c)
  end.

Lemma bisect_ok x (P : Prop) :
  (forall c, inside c x -> fast c = true \/ exact c = true \/ precise c = true -> P) ->
  forall fuel hard c, bisect fuel hard c = true -> inside c x -> P.
Proof.
  intros H; induction fuel as [|fuel IH]; intros hard c; [easy|]; cbn [bisect]; intros B X.
  specialize (H c X). destruct (fast c); [tauto|]. destruct (exact c); [tauto|]. destruct (precise c); [tauto|].
  rewrite <- !andb_lazy_alt, !andb_false_r in B. apply andb_prop in B as [[_ L]%andb_prop R]; destruct X.
  match type of L with context [(fst c, Some ?m)] => destruct (Rle_or_lt x (real m)) end;
    [apply (IH _ _ L)|apply (IH _ _ R)]; split; cbn [fst snd]; auto with real.
Qed.
End Bisect.

Definition check bits degree fuel steps p (lo hi : option Q) :=
  let prec := BigFloat.PtoP bits in
  let lines := Big.lines prec false in
  let values := run lines steps in
  bisect (closes (Fast.taylor (PrimitiveFloat.PtoP 53) degree) steps p) (closes_exactly prec steps p)
    (closes (Big.taylor prec degree) steps p)
    (fun c => Big.kink (compile lines (terms p) c (values c (start lines))))
    fuel true (option_map BigQ.of_Q lo, option_map BigQ.of_Q hi).

Theorem by_bisection bits degree fuel steps p lo hi value :
  solves value steps ->
  match lo with Some q => literal q <= value 0%N | None => True end ->
  match hi with Some q => value 0%N <= literal q | None => True end ->
  check bits degree fuel steps p lo hi = true -> holds value p.
Proof.
  intros H L U B. apply bisect_ok with (x := value 0%N) (2 := B).
  - intros c X [C|[C|C]].
    + edestruct Fast.taylor_sound as [has S]; [exact X|]. exact (closes_ok _ _ _ _ S _ _ _ _ eq_refl eq_refl H C).
    + exact (closes_exactly_ok _ _ _ _ _ H X C).
    + edestruct Big.taylor_sound as [has S]; [exact X|]. exact (closes_ok _ _ _ _ S _ _ _ _ eq_refl eq_refl H C).
  - split; [destruct lo|destruct hi]; cbn [fst snd option_map]; now rewrite ?real_of, <- ?literal_Q2R.
Qed.

Theorem by_evaluation bits steps p value :
  solves value steps -> closes (Big.lines (BigFloat.PtoP bits) false) steps p (None, None) = true -> holds value p.
Proof.
  refine (closes_ok _ _ _ _ (Big.lines_sound _ false (None, None) _ _ _) _ _ _ _ eq_refl eq_refl); easy.
Qed.

Ltac next_step := apply Forall_cons; [exact eq_refl|].

End Checker.
Import Checker.

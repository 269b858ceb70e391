Definition size (X : set) := Σ x : X, 1.

Definition nonnegative (a : R) := if Rle_dec 0 a then 1 else 0.

Definition zero (X : set) := fun _ : X => 0.

Definition support {X : set} (φ : X -> R) := fun x => nonzero (φ x).

Definition power {X : set} (p : X -> R) (r : R) := fun x => pw (p x) r.

Definition complement {X : set} (p : X -> R) := fun x => 1 - p x.

Definition sharp {X : set} (p : X -> R) := forall x, p x = 0 \/ p x = 1.

Definition tensor {X Y : set} (φ : X -> R) (ψ : Y -> R) := fun u : X × Y => φ (fst u) * ψ (snd u).
Infix "⊗" := tensor (at level 40, left associativity).

(* The channel of a function. *)
Definition lift {X Y : set} (f : X -> Y) := fun x => point (f x).

(* M(f)(φ). *)
Definition image {X Y : set} (f : X -> Y) (φ : X -> R) := lift f ≫ φ.

Definition M1 {X Y : set} (τ : X × Y -> R) := fun x => Σ y : Y, τ (x, y).

Definition M2 {X Y : set} (τ : X × Y -> R) := fun y => Σ x : X, τ (x, y).

Definition identity_on (X : set) := fun x : X => point x.

Definition copy (X : set) := lift (fun x : X => (x, x) : X × X).

Definition swap (X Y : set) := lift (fun u : X × Y => (snd u, fst u) : Y × X).

Definition discard (X : set) := lift (fun x : X => tt : Unit).

Definition after {X Y Z : set} (d : Y -> Z -> R) (c : X -> Y -> R) := fun x => d ≫ c x.
Infix "∘" := after (at level 40, left associativity).

Definition tupled {X Y Z : set} (c : X -> Y -> R) (d : X -> Z -> R) := fun x => c x ⊗ d x.

(* The tensor of two channels. *)
Definition beside {X Y U V : set} (c : X -> Y -> R) (d : U -> V -> R) :=
  fun u : X × U => c (fst u) ⊗ d (snd u).

(* A channel that has rows only where s is 1. *)
Definition restricted {X Y : set} (s : X -> R) (e : X -> Y -> R) := fun x => s x · e x.

Definition rows {X Y : set} (τ : X × Y -> R) := fun x y => τ (x, y).

Definition ℓ_rows {X Y : set} (e : X -> Y -> R) := fun x => ℓ (e x).

Definition disintegrate {X Y : set} (τ : X × Y -> R) := ℓ_rows (rows τ).

Fixpoint iterate {X : set} (c : X -> X -> R) (n : nat) :=
  match n with O => identity_on X | S k => c ∘ iterate c k end.

Fixpoint repeated {A : Type} (step : A -> A) (n : nat) (first : A) :=
  match n with O => first | S k => step (repeated step k first) end.

(* The same for a step that reads the number of its round, from 1. *)
Fixpoint looped {A : Type} (step : nat -> A -> A) (n : nat) (first : A) :=
  match n with O => first | S k => step (S k) (looped step k first) end.

Definition covariance {X : set} (ω f g : X -> R) := (ω ⊨ f & g) - (ω ⊨ f) * (ω ⊨ g).

Definition variance {X : set} (ω f : X -> R) := covariance ω f f.

Definition entropy {X : set} (ω : X -> R) := - (Σ x : X, ω x * log (ω x)).

(* The entropy of Y given X. *)
Definition conditional_entropy {X Y : set} (τ : X × Y -> R) :=
  - (Σ x : X, Σ y : Y, τ (x, y) * log (τ (x, y) / M1 τ x)).

(* The divergence, if ρ has weight wherever ω has. *)
Definition kl {X : set} (ω ρ : X -> R) := Σ x : X, ω x * log (ω x / ρ x).

Definition total_variation {X : set} (ω ρ : X -> R) := (Σ x : X, Rabs (ω x - ρ x)) / 2.

(* The two sides of "X and Y are independent given Z": P(x,y,z) P(z) and P(x,z) P(y,z). *)
Definition together {X Y Z : set} (τ : X × Y × Z -> R) (x : X) (y : Y) (z : Z) :=
  τ (x, y, z) * (Σ a : X, Σ b : Y, τ (a, b, z)).
Definition apart {X Y Z : set} (τ : X × Y × Z -> R) (x : X) (y : Y) (z : Z) :=
  (Σ b : Y, τ (x, b, z)) * (Σ a : X, τ (a, y, z)).

Definition independent_at {X Y Z : set} (τ : X × Y × Z -> R) x y z := together τ x y z = apart τ x y z.

Definition mutual_information {X Y Z : set} (τ : X × Y × Z -> R) :=
  Σ x : X, Σ y : Y, Σ z : Z, τ (x, y, z) * log (together τ x y z / apart τ x y z).

(* One step of expectation-maximisation on single observations. A class with no count keeps its row. *)
Definition expected_counts {X Y : set} (ψ : Y -> R) (e : X -> Y -> R) (ω : X -> R) :=
  fun x y => ψ y * (e † ω) y x.
Definition em_prior {X Y : set} ψ (e : X -> Y -> R) ω := ℓ (fun x => total (expected_counts ψ e ω x)).
Definition em_channel {X Y : set} ψ (e : X -> Y -> R) ω :=
  fun x => let n := expected_counts ψ e ω x in ℓ n ⊕ (1 - nonzero (total n)) · e x.

(* The same on batches, each of which comes from one class. "over g" adds up g over the batches. *)
Definition batches {Y : set} (data : list (Y -> R)) (g : (Y -> R) -> R) :=
  fold_right (fun φ => Rplus (g φ)) 0 data.
Definition responsibility {X Y : set} (e : X -> Y -> R) (ω : X -> R) (φ : Y -> R) :=
  ℓ (fun x => ω x * likelihood (e x) φ).
Definition em_batch_prior {X Y : set} (over : ((Y -> R) -> R) -> R) (e : X -> Y -> R) ω :=
  ℓ (fun x => over (fun φ => responsibility e ω φ x)).
Definition em_batch_channel {X Y : set} (over : ((Y -> R) -> R) -> R) (e : X -> Y -> R) ω :=
  fun x => let n := fun y => over (fun φ => responsibility e ω φ x * φ y) in
           ℓ n ⊕ (1 - nonzero (total n)) · e x.

(* The values of a function on a finite set are a finite set. The two proofs need not be read. *)
From Coq Require Classical_Prop ClassicalDedekindReals.
Lemma decided (P : Prop) : {P} + {~ P}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec P); [ left; now apply Classical_Prop.NNPP | now right ]. Qed.
Lemma values_listed {X : set} {A : Type} (f : X -> A) :
  {l : list {a | exists x, f x = a} | NoDup l /\ forall a, In a l}.
Proof.
  assert (L : forall Y : set, {l : list Y | forall y, In y l}).
  { induction Y as [F | | Y [l L] Z [m M]]; [ exists (members F) | exists (tt :: nil) | exists (list_prod l m) ];
      [ apply none_missing | intros []; now left | intros []; now apply in_prod ]. }
  destruct (L X) as [l H]; pose (g x := exist (fun a => exists x, f x = a) (f x) (ex_intro _ x eq_refl)).
  exists (nodup (fun a b => decided (a = b)) (map g l)); split; [ apply NoDup_nodup | ].
  intros [a [x <-]]; apply nodup_In, (in_map g), H.
Qed.
Definition values_of {X : set} {A : Type} (f : X -> A) := Finite {|
  member := {a | exists x, f x = a};
  each_once := proj1 (proj2_sig (values_listed f));
  none_missing := proj2 (proj2_sig (values_listed f));
  are_equal := fun a b => decided (a = b) |}.

(* X^K, and how often each x occurs in a sequence. *)
Fixpoint sequences (X : set) (K : nat) := match K with O => Unit | S k => sequences X k × X end.
Fixpoint tally {X : set} {K : nat} : sequences X K -> X -> nat :=
  match K with
  | O => fun _ _ => O
  | S k => fun s x => if decided (snd s = x) then S (tally (fst s) x) else tally (fst s) x
  end.
Definition occurrences {X : set} {K : nat} (s : sequences X K) := fun x => INR (tally s x).

(* M[K](X): the tallies of the sequences, which are all the ways to have K balls with colours in X. *)
Definition draws (X : set) (K : nat) := values_of (@tally X K).
Definition balls {X : set} {K : nat} (φ : draws X K) : X -> nat := proj1_sig φ.
Definition counts {X : set} {K : nat} (φ : draws X K) := fun x => INR (balls φ x).

(* 1|φ⟩, for a multiset φ that is a draw of K. *)
Definition as_draw {X : set} (K : nat) (φ : X -> R) :=
  fun ψ : draws X K => Π x : X, (if decided (counts ψ x = φ x) then 1 else 0).

Definition accumulation (X : set) (K : nat) := fun s : sequences X K => as_draw K (occurrences s).

(* The number of sequences with the counts of φ, which is K! / Π φ(x)!. *)
Definition coefficient {X : set} {K : nat} (φ : draws X K) := Σ s : sequences X K, accumulation X K s φ.

Definition arrangement (X : set) (K : nat) :=
  fun (φ : draws X K) (s : sequences X K) => accumulation X K s φ / coefficient φ.

Fixpoint iid {X : set} (ω : X -> R) (K : nat) : sequences X K -> R :=
  match K with O => truth Unit | S k => iid ω k ⊗ ω end.

Definition multinomial {X : set} (ω : X -> R) (K : nat) :=
  fun φ : draws X K => coefficient φ * likelihood ω (counts φ).

Definition flatten {X : set} {K : nat} (w : draws X K -> R) := counts ≫ w.

(* The batches that a multiset of draws holds. *)
Definition drawn_batches {Y : set} {K : nat} (w : draws Y K -> R) (g : (Y -> R) -> R) :=
  Σ φ : draws Y K, w φ * g (counts φ).

(* K balls from an urn of N, without replacement. *)
Definition choose (n k : nat) :=
  if (k <=? n)%nat then INR (fact n) / (INR (fact k) * INR (fact (n - k))) else 0.
Definition hypergeometric (X : set) (N K : nat) :=
  fun (υ : draws X N) (φ : draws X K) => (Π x : X, choose (balls υ x) (balls φ x)) / choose N K.

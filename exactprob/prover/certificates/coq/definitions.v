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

From Coq Require Import Reals List Lra Lia Psatz.
From Coq Require FunctionalExtensionality.
Open Scope R_scope.

(** * Finite sets, sums and products *)

Record finite := {
  member : Type;
  members : list member;
  each_once : NoDup members;
  none_missing : forall x, In x members;
  are_equal : forall x y : member, {x = y} + {x <> y} }.

Inductive set := Finite (F : finite) | Unit | Pairs (X Y : set).
Infix "×" := Pairs (at level 40, left associativity).

Fixpoint element (X : set) : Type :=
  match X with Finite F => member F | Unit => unit | X × Y => (element X * element Y)%type end.
Coercion element : set >-> Sortclass.

Fixpoint fold (op : R -> R -> R) (start : R) (X : set) : (X -> R) -> R :=
  match X with
  | Finite F => fun f => fold_right (fun x => op (f x)) start (members F)
  | Unit => fun f => f tt
  | X × Y => fun f => fold op start X (fun x => fold op start Y (fun y => f (x, y)))
  end.
Definition sum {X : set} := fold Rplus 0 X.
Definition product {X : set} := fold Rmult 1 X.
Notation "'Σ' x : X , t" := (@sum X (fun x => t)) (at level 41, x name, X at level 40, t at level 41).
Notation "'Π' x : X , t" := (@product X (fun x => t)) (at level 41, x name, X at level 40, t at level 41).

(* 1 if x = y, and 0 if not. *)
Fixpoint δ {X : set} : X -> X -> R :=
  match X with
  | Finite F => fun x y => if are_equal F x y then 1 else 0
  | Unit => fun _ _ => 1
  | X × Y => fun u v => δ (fst u) (fst v) * δ (snd u) (snd v)
  end.

(** * Numbers. In Coq, x / 0 and ln 0 are 0. *)

Definition nonzero (a : R) := if Req_EM_T a 0 then 0 else 1.
Definition log (a : R) := ln (Rabs a).
(* a to the power b, for a >= 0. It has 0^0 = 1, and 0^b = 0 for any other b. *)
Definition pw (a b : R) := if Req_EM_T a 0 then 1 - nonzero b else exp (b * log a).

(** * Multisets, predicates and channels: Jacobs, Learning along a Channel *)

Section Weights.
Context {X : set}.
Implicit Types φ ψ ω p q : X -> R.
Definition total φ := Σ x : X, φ x.
Definition multiset φ := forall x, 0 <= φ x.
Definition predicate p := multiset p.
Definition distribution ω := multiset ω /\ total ω = 1.
Definition point (x : X) := fun y => δ x y.
Definition add φ ψ := fun x => φ x + ψ x.
Definition scale (r : R) φ := fun x => r * φ x.
Definition both p q := fun x => p x * q x.
Definition ℓ φ := fun x => φ x / total φ.
Definition validity ω p := Σ x : X, ω x * p x.
Definition condition ω p := fun x => ω x * p x / validity ω p.
Definition likelihood ω φ := Π x : X, pw (ω x) (φ x).
End Weights.
Definition truth (X : set) := fun _ : X => 1.
Definition uniform (X : set) := ℓ (truth X).
Infix "⊕" := add (at level 50, left associativity).
Infix "·" := scale (at level 40, left associativity).
Infix "&" := both (at level 40, left associativity).
Infix "⊨" := validity (at level 55).
Infix "∣" := condition (at level 40, left associativity).

Section Channels.
Context {X Y : set}.
Implicit Types e : X -> Y -> R.
Definition kernel e := forall x, multiset (e x).
Definition channel e := forall x, distribution (e x).
Definition push e (ω : X -> R) := fun y => Σ x : X, ω x * e x y.
Definition pull e (q : Y -> R) := fun x => Σ y : Y, e x y * q y.
Definition likelihoods e (ψ : Y -> R) := fun x => Π y : Y, pw (e x y) (ψ y).
Definition dagger e (ω : X -> R) := fun y x => ω x * e x y / push e ω y.
End Channels.
Infix "≫" := push (at level 40, left associativity).
Infix "≪" := pull (at level 40, left associativity).
Infix "⋘" := likelihoods (at level 40, left associativity).
Infix "†" := dagger (at level 40, left associativity).

(* Additive, multiplicative and backtrack learning from data ψ and a prior ω: (7), (11), (15). *)
Definition al {X Y : set} ψ (e : X -> Y -> R) ω := ω ∣ (e ≪ ψ).
Definition ml {X Y : set} ψ (e : X -> Y -> R) ω := ω ∣ (e ⋘ ψ).
Definition bl {X Y : set} ψ (e : X -> Y -> R) ω := (e † ω) ≫ ℓ ψ.

Lemma up_to (P : nat -> Prop) start last :
  P start -> (forall k, (start <= k < last)%nat -> P k -> P (S k)) -> forall k, (start <= k <= last)%nat -> P k.
Proof. intros B H k [L U]; induction L; auto. apply H; [ | apply IHL ]; lia. Qed.

Lemma from_zero_up_to (P : nat -> Prop) last :
  P 0%nat -> ((0 < last)%nat -> P 0%nat -> P 1%nat) -> (forall k, (1 <= k < last)%nat -> P k -> P (S k)) ->
  forall k, (0 <= k <= last)%nat -> P k.
Proof. intros A B H; apply up_to; auto. intros [ | k] L; [ apply B | apply H ]; lia. Qed.

Lemma iterate_add {X : set} (c : X -> X -> R) a b x z :
  iterate c (a + b) x z = Σ y : X, iterate c a x y * iterate c b y z.
Proof.
  rewrite Nat.add_comm; revert z; induction b; intro z; simpl; unfold identity_on, point, after, push.
  - rewrite (sum_only _ z), δ_same; [ lra | ]. intro y; destruct (δ_cases y z) as [[_ ->] | [_ ->]]; lra.
  - transitivity (Σ u : X, Σ y : X, iterate c a x y * iterate c b y u * c u z).
    + apply sum_ext; intro u; rewrite IHb; apply sum_scale_r.
    + rewrite sum_swap; apply sum_ext; intro y; rewrite sum_scale; apply sum_ext; intro; ring.
Qed.

Definition extensionality_of := @FunctionalExtensionality.functional_extensionality.

Lemma same (a : R) : a = a.
Proof. reflexivity. Qed.

Lemma plus_eq {a b c d} : a = b -> c = d -> a + c = b + d.
Proof. congruence. Qed.

Lemma times_eq {a b c d} : a = b -> c = d -> a * c = b * d.
Proof. congruence. Qed.

Lemma pw_eq {a b c d} : a = b -> c = d -> pw a c = pw b d.
Proof. congruence. Qed.

Lemma pow_eq {a b} n : a = b -> a ^ n = b ^ n.
Proof. congruence. Qed.

Lemma ne_eq {a b : R} : a = b -> b <> 0 -> a <> 0.
Proof. congruence. Qed.

Lemma le_eq {a b c d} : a = b -> c = d -> b <= d -> a <= c.
Proof. congruence. Qed.

Lemma ge0_eq {a b} : a = b -> 0 <= b -> 0 <= a.
Proof. congruence. Qed.

Lemma zero_or_not {P : Prop} a : (a = 0 -> P) -> (a <> 0 -> P) -> P.
Proof. destruct (Req_dec a 0); auto. Qed.

Lemma sign_cases {P : Prop} a : (0 <= a -> P) -> (a < 0 -> P) -> P.
Proof. destruct (Rle_or_lt 0 a); auto. Qed.

Lemma difference_zero {a b} : a + - b = 0 -> a = b.
Proof. lra. Qed.

Lemma zero_difference {a b} : a = b -> a + - b = 0.
Proof. lra. Qed.

Lemma without_zero {a r z} : z = 0 -> a + r * z = 0 -> a = 0.
Proof. intros ->; lra. Qed.

Lemma times_zero r {z} : z = 0 -> r * z = 0.
Proof. intros ->; lra. Qed.

Lemma replaced_part gap {a b} : a = b -> gap = gap + - a + b.
Proof. lra. Qed.

Lemma replaced_term gap r {a b} : a = b -> gap = gap + - (r * a) + r * b.
Proof. intros ->; lra. Qed.

Lemma size_ne {n} : (1 <= n)%nat -> INR n <> 0.
Proof. intro; apply not_0_INR; lia. Qed.

Lemma size_ge1 {n} : (1 <= n)%nat -> 0 <= INR n + - (1).
Proof. intro H; apply le_INR in H; simpl in H; lra. Qed.

Lemma gap_le {a b} : 0 <= b + - a -> a <= b.
Proof. lra. Qed.

Lemma le_gap {a b} : a <= b -> 0 <= b + - a.
Proof. lra. Qed.

(* The inverse, under a name that the tactic field does not look into. *)
Definition inv (a : R) := / a.

Lemma nonzero_0 : nonzero 0 = 0.
Proof. unfold nonzero; destruct (Req_EM_T 0 0); lra. Qed.

Lemma nonzero_1 {a} : a <> 0 -> nonzero a = 1.
Proof. unfold nonzero; destruct (Req_EM_T a 0); tauto. Qed.

Lemma inv_ne {a} : a <> 0 -> / a <> 0.
Proof. apply Rinv_neq_0_compat. Qed.

Lemma times_ne {a b} : a <> 0 -> b <> 0 -> a * b <> 0.
Proof. apply Rmult_integral_contrapositive_currified. Qed.

Ltac by_zero a :=
  let H := fresh "N" in
  destruct (Req_dec a 0) as [H | H];
  [ rewrite ?H, ?Rmult_0_l, ?Rmult_0_r, ?Rinv_0, ?nonzero_0 | rewrite ?(nonzero_1 H) ].

Lemma law_cancel a : a * inv a = nonzero a.
Proof. unfold inv; by_zero a; [ lra | field; auto ]. Qed.

Lemma law_absorb a : a * nonzero a = a.
Proof. by_zero a; lra. Qed.

Lemma law_absorb_inv a : inv a * nonzero a = inv a.
Proof. unfold inv; by_zero a; lra. Qed.

Lemma law_square a : nonzero a * nonzero a = nonzero a.
Proof. by_zero a; lra. Qed.

Lemma nonzero_mult a b : nonzero (a * b) = nonzero a * nonzero b.
Proof. by_zero a; [ lra | ]. by_zero b; [ lra | ]. rewrite (nonzero_1 (times_ne N N0)); lra. Qed.

Lemma nonzero_inv a : nonzero (/ a) = nonzero a.
Proof. by_zero a; [ lra | apply nonzero_1, inv_ne, N ]. Qed.

Lemma nonzero_opp a : nonzero (- a) = nonzero a.
Proof. by_zero a; [ rewrite Ropp_0; apply nonzero_0 | apply nonzero_1; lra ]. Qed.

Lemma nonzero_nonzero a : nonzero (nonzero a) = nonzero a.
Proof. by_zero a; [ lra | apply nonzero_1; lra ]. Qed.

Lemma nonzero_pow a n : nonzero (a ^ n) = nonzero a ^ n.
Proof. induction n; simpl; [ apply nonzero_1; lra | rewrite nonzero_mult; congruence ]. Qed.

Lemma inv_nonzero a : / nonzero a = nonzero a.
Proof. by_zero a; auto using Rinv_0, Rinv_1. Qed.

Lemma inv_pow a n : / a ^ n = (/ a) ^ n.
Proof. symmetry; apply pow_inv. Qed.

(* Move inverses and indicators in to the variables. *)
Ltac inwards :=
  unfold Rdiv;
  repeat match goal with
  | |- context [/ (?a * ?b)] => rewrite (Rinv_mult a b)
  | |- context [/ / ?a] => rewrite (Rinv_inv a)
  | |- context [/ - ?a] => rewrite (Rinv_opp a)
  | |- context [/ ?a ^ ?n] => rewrite (inv_pow a n)
  | |- context [/ nonzero ?a] => rewrite (inv_nonzero a)
  | |- context [/ 0] => rewrite Rinv_0
  | |- context [nonzero (?a * ?b)] => rewrite (nonzero_mult a b)
  | |- context [nonzero (/ ?a)] => rewrite (nonzero_inv a)
  | |- context [nonzero (- ?a)] => rewrite (nonzero_opp a)
  | |- context [nonzero (?a ^ ?n)] => rewrite (nonzero_pow a n)
  | |- context [nonzero (nonzero ?a)] => rewrite (nonzero_nonzero a)
  | |- context [nonzero 0] => rewrite nonzero_0
  | |- context [nonzero (IZR ?z)] => rewrite (@nonzero_1 (IZR z)) by lra
  end;
  repeat match goal with |- context [/ ?a] => is_var a; change (/ a) with (inv a) end.

Lemma by_law {l r a b} (H : l = r) c : a = b + c * (l - r) -> a = b.
Proof. subst; lra. Qed.

Lemma cancel r a : (r <> 0 -> a <> 0) -> r * nonzero a = r.
Proof. intro H; by_zero r; [ lra | rewrite (nonzero_1 (H N)); lra ]. Qed.

Lemma beside_nonzero r {a b} : (r <> 0 -> a = b) -> r * a = r * b.
Proof. intro H; by_zero r; [ lra | rewrite (H N); lra ]. Qed.

Lemma nonzero_beside {r a b} : r <> 0 -> r * a = r * b -> a = b.
Proof. intros; apply Rmult_eq_reg_l with r; auto. Qed.

Lemma fold_ext op start {X : set} : forall f g : X -> R,
  (forall x, f x = g x) -> fold op start X f = fold op start X g.
Proof. intros f g H; f_equal; apply extensionality_of, H. Qed.

Lemma sum_ext {X : set} {f g : X -> R} : (forall x, f x = g x) -> sum f = sum g.
Proof. apply fold_ext. Qed.

Lemma product_ext {X : set} {f g : X -> R} : (forall x, f x = g x) -> product f = product g.
Proof. apply fold_ext. Qed.

(* A relation that holds of the starts and is kept by the operations holds of the folds. *)
Lemma fold_related (P : R -> R -> R -> Prop) o1 o2 o3 e1 e2 e3 :
  P e1 e2 e3 -> (forall a b c x y z, P a b c -> P x y z -> P (o1 a x) (o2 b y) (o3 c z)) ->
  forall (X : set) f g h, (forall x : X, P (f x) (g x) (h x)) ->
  P (fold o1 e1 X f) (fold o2 e2 X g) (fold o3 e3 X h).
Proof. intros H0 H; induction X; simpl; intros; auto. induction (members F); simpl; auto. Qed.

Lemma fold_paired (P : R -> R -> Prop) o1 o2 e1 e2 :
  P e1 e2 -> (forall a b x y, P a b -> P x y -> P (o1 a x) (o2 b y)) ->
  forall (X : set) f g, (forall x : X, P (f x) (g x)) -> P (fold o1 e1 X f) (fold o2 e2 X g).
Proof. intros H K X f g E; apply (fold_related (fun a b _ => P a b) o1 o2 o2 e1 e2 e2 H (fun a b _ x y _ => K a b x y) X f g g E). Qed.

Lemma fold_keeps (P : R -> Prop) op start :
  P start -> (forall a b, P a -> P b -> P (op a b)) ->
  forall (X : set) f, (forall x : X, P (f x)) -> P (fold op start X f).
Proof. intros H K X f E; apply (fold_paired (fun a _ => P a) op op start start H (fun a _ x _ => K a x) X f f E). Qed.

Lemma sum_zero (X : set) : (Σ x : X, 0) = 0.
Proof. apply (fold_keeps (fun a => a = 0)); intros; lra. Qed.

Lemma product_one (X : set) : (Π x : X, 1) = 1.
Proof. apply (fold_keeps (fun a => a = 1)); intros; subst; lra. Qed.

Lemma sum_plus {X : set} (f g : X -> R) : (Σ x : X, (f x + g x)) = sum f + sum g.
Proof. apply (fold_related (fun a b c => a = b + c)); intros; lra. Qed.

Lemma product_times {X : set} (f g : X -> R) : (Π x : X, f x * g x) = product f * product g.
Proof. apply (fold_related (fun a b c => a = b * c)); intros; subst; ring. Qed.

Lemma sum_scale {X : set} r (f : X -> R) : r * sum f = Σ x : X, r * f x.
Proof. apply (fold_paired (fun a b => r * a = b)); intros; subst; ring. Qed.

Lemma sum_scale_r {X : set} (f : X -> R) r : sum f * r = Σ x : X, f x * r.
Proof. apply (fold_paired (fun a b => a * r = b)); intros; subst; ring. Qed.

Lemma fold_swap op start :
  (forall X : set, fold op start X (fun _ => start) = start) ->
  (forall (X : set) f g, fold op start X (fun x => op (f x) (g x)) = op (fold op start X f) (fold op start X g)) ->
  forall (X Y : set) f,
  fold op start X (fun x => fold op start Y (f x)) = fold op start Y (fun y => fold op start X (fun x => f x y)).
Proof.
  intros H0 H; induction X; simpl; intros; auto.
  - induction (members F); simpl; [ now rewrite H0 | now rewrite H, IHl ].
  - rewrite <- IHX1. apply fold_ext; intro; apply IHX2.
Qed.

Lemma sum_swap {X Y : set} (f : X -> Y -> R) : (Σ x : X, Σ y : Y, f x y) = Σ y : Y, Σ x : X, f x y.
Proof. exact (fold_swap Rplus 0 sum_zero (@sum_plus) X Y f). Qed.

Lemma product_swap {X Y : set} (f : X -> Y -> R) : (Π x : X, Π y : Y, f x y) = Π y : Y, Π x : X, f x y.
Proof. exact (fold_swap Rmult 1 product_one (@product_times) X Y f). Qed.

Lemma sum_weighted {X : set} r {f : X -> R} : sum f = 1 -> (Σ x : X, r * f x) = r.
Proof. intro H; rewrite <- sum_scale, H; lra. Qed.

Lemma δ_cases {X : set} (x y : X) : (x = y /\ δ x y = 1) \/ (x <> y /\ δ x y = 0).
Proof.
  induction X; simpl.
  - destruct (are_equal F x y); auto.
  - destruct x, y; auto.
  - destruct x as [a b], y as [c d]; simpl.
    destruct (IHX1 a c) as [[? ->] | [? ->]], (IHX2 b d) as [[? ->] | [? ->]];
      [ left | right | right | right ]; split; try lra; congruence.
Qed.

Lemma δ_same {X : set} (x : X) : δ x x = 1.
Proof. destruct (δ_cases x x); tauto. Qed.

Lemma δ_sym {X : set} (x y : X) : δ x y = δ y x.
Proof. destruct (δ_cases x y) as [[? ->] | [? ->]], (δ_cases y x) as [[? ->] | [? ->]]; congruence. Qed.

Lemma δ_sharp {X : set} (x y : X) : δ x y = nonzero (δ x y).
Proof. destruct (δ_cases x y) as [[_ ->] | [_ ->]]; [ rewrite nonzero_1 | rewrite nonzero_0 ]; lra. Qed.

Lemma δ_replace {X : set} (f : X -> R) x y : δ x y * f y = δ x y * f x.
Proof. destruct (δ_cases x y) as [[-> _] | [_ ->]]; lra. Qed.

Lemma fold_only op start : (forall a, op start a = a) -> (forall a, op a start = a) ->
  forall (X : set) f (a : X), (forall x, x <> a -> f x = start) -> fold op start X f = f a.
Proof.
  intros L Q.
  assert (K : forall (X : set) f, (forall x, f x = start) -> fold op start X f = start).
  { apply (fold_keeps (fun a => a = start)); intros; subst; auto. }
  induction X; simpl; intros f a H.
  - assert (B : forall l, ~ In a l -> fold_right (fun x => op (f x)) start l = start).
    { induction l; simpl; intros; auto. rewrite IHl, H; auto. }
    generalize (none_missing F a). induction (each_once F); simpl; [ tauto | ].
    intros [-> | I]; [ rewrite B; auto | rewrite IHn, H; auto; congruence ].
  - now destruct a.
  - destruct a as [a b]. rewrite (IHX1 _ a), (IHX2 _ b); auto; intros; [ | apply K; intro ]; apply H; congruence.
Qed.

Lemma sum_only {X : set} (f : X -> R) a : (forall x, f x = δ x a * f x) -> sum f = f a.
Proof.
  intro H; apply fold_only; try (intro; lra). intros x N; rewrite H.
  destruct (δ_cases x a) as [[? _] | [_ ->]]; [ tauto | lra ].
Qed.

Lemma times_ge0 {a b} : 0 <= a -> 0 <= b -> 0 <= a * b.
Proof. apply Rmult_le_pos. Qed.

Lemma plus_ge0 {a b} : 0 <= a -> 0 <= b -> 0 <= a + b.
Proof. lra. Qed.

Lemma inv_ge0 {a} : 0 <= a -> 0 <= / a.
Proof. intros [H | <-]; [ left; now apply Rinv_0_lt_compat | rewrite Rinv_0; lra ]. Qed.

Lemma pow_ge0 {a} n : 0 <= a -> 0 <= a ^ n.
Proof. apply pow_le. Qed.

Lemma even_ge0 a n : 0 <= a ^ (2 * n).
Proof. rewrite pow_mult; apply pow_le, pow2_ge_0. Qed.

Lemma nonzero_ge0 a : 0 <= nonzero a.
Proof. by_zero a; lra. Qed.

Lemma nonzero_le1 a : nonzero a <= 1.
Proof. by_zero a; lra. Qed.

Lemma nonnegative_1 {a} : 0 <= a -> nonnegative a = 1.
Proof. unfold nonnegative; destruct (Rle_dec 0 a); tauto. Qed.

Lemma nonnegative_0 {a} : a < 0 -> nonnegative a = 0.
Proof. unfold nonnegative; destruct (Rle_dec 0 a); lra. Qed.

Lemma nonnegative_sharp a : nonnegative a = nonzero (nonnegative a).
Proof. unfold nonnegative; destruct (Rle_dec 0 a); [ rewrite nonzero_1 | rewrite nonzero_0 ]; lra. Qed.

Lemma nonnegative_scale a r : 0 < r -> nonnegative (r * a) = nonnegative a.
Proof. unfold nonnegative; destruct (Rle_dec 0 a), (Rle_dec 0 (r * a)); nra. Qed.

Lemma nonnegative_at_most_0 {a} : 0 <= - a -> nonnegative a = 1 + - nonzero a.
Proof. intro; by_zero a; [ rewrite nonnegative_1 | rewrite nonnegative_0 ]; lra. Qed.

Lemma pw_ge0 a b : 0 <= pw a b.
Proof. unfold pw; destruct (Req_EM_T a 0); [ generalize (nonzero_le1 b); lra | left; apply exp_pos ]. Qed.

Lemma sum_le {X : set} {f g : X -> R} : (forall x, f x <= g x) -> sum f <= sum g.
Proof. apply (fold_paired Rle); intros; lra. Qed.

Lemma sum_ge0 {X : set} {f : X -> R} : (forall x, 0 <= f x) -> 0 <= sum f.
Proof. apply (fold_keeps (Rle 0)); intros; lra. Qed.

Lemma product_ge0 {X : set} {f : X -> R} : (forall x, 0 <= f x) -> 0 <= product f.
Proof. apply (fold_keeps (Rle 0)); intros; nra. Qed.

Lemma term_le_sum {X : set} (f : X -> R) a : (forall x, 0 <= f x) -> f a <= sum f.
Proof.
  intro H. replace (f a) with (Σ x : X, δ x a * f x).
  - apply sum_le; intro x; specialize (H x). destruct (δ_cases x a) as [[_ ->] | [_ ->]]; lra.
  - rewrite (sum_only _ a), δ_same; [ lra | ]. intro x; destruct (δ_cases x a) as [[_ ->] | [_ ->]]; lra.
Qed.

Lemma ne_times_l {a b} : a * b <> 0 -> a <> 0.
Proof. intros H ->; lra. Qed.

Lemma ne_times_r {a b} : a * b <> 0 -> b <> 0.
Proof. intros H ->; lra. Qed.

Lemma ne_inv {a} : / a <> 0 -> a <> 0.
Proof. intros H ->; apply H, Rinv_0. Qed.

Lemma ne_nonzero {a} : nonzero a <> 0 -> a <> 0.
Proof. intros H ->; apply H, nonzero_0. Qed.

Lemma nonzero_ne {a} : a <> 0 -> nonzero a <> 0.
Proof. intro H; rewrite (nonzero_1 H); lra. Qed.

Lemma ne_pow {a} n : a ^ S n <> 0 -> a <> 0.
Proof. apply ne_times_l. Qed.

Lemma pow_ne {a} n : a <> 0 -> a ^ n <> 0.
Proof. apply pow_nonzero. Qed.

Lemma log_0 : log 0 = 0.
Proof. unfold log, ln; destruct (Rlt_dec 0 (Rabs 0)) as [H | ]; auto. exfalso; rewrite Rabs_R0 in H; lra. Qed.

Lemma ne_log {a} : log a <> 0 -> a <> 0.
Proof. intros H ->; apply H, log_0. Qed.

Lemma log_positive a : 1 < a -> 0 < log a.
Proof. intro; unfold log; rewrite Rabs_pos_eq, <- ln_1 by lra; apply ln_increasing; lra. Qed.

Lemma ne_plus {P : Prop} {a b} : a + b <> 0 -> (a <> 0 -> P) -> (b <> 0 -> P) -> P.
Proof. intros H A B; destruct (Req_dec a 0); [ apply B; lra | auto ]. Qed.

Lemma plus_ne_l {a b} : 0 <= a -> 0 <= b -> a <> 0 -> a + b <> 0.
Proof. lra. Qed.

Lemma plus_ne_r {a b} : 0 <= a -> 0 <= b -> b <> 0 -> a + b <> 0.
Proof. lra. Qed.

Lemma ne_sum {P : Prop} {X : set} (f : X -> R) : sum f <> 0 -> (forall x, f x <> 0 -> P) -> P.
Proof.
  intros H K; revert H; unfold sum.
  apply (fold_keeps (fun a => a <> 0 -> P)); [ lra | | auto ]. intros a b A B N; exact (ne_plus N A B).
Qed.

Lemma sum_ne {X : set} (f : X -> R) a : (forall x, 0 <= f x) -> f a <> 0 -> sum f <> 0.
Proof. intros H N; generalize (term_le_sum f a H) (H a); lra. Qed.

Lemma pw_0_l b : pw 0 b = 1 - nonzero b.
Proof. unfold pw; destruct (Req_EM_T 0 0); lra. Qed.

Lemma pw_exp {a} b : a <> 0 -> pw a b = exp (b * log a).
Proof. unfold pw; destruct (Req_EM_T a 0); tauto. Qed.

Lemma pw_ne {a} b : a <> 0 -> pw a b <> 0.
Proof. intro N; rewrite (pw_exp b N); apply Rgt_not_eq, exp_pos. Qed.

Lemma pw_0_r a : pw a 0 = 1.
Proof. by_zero a; [ rewrite pw_0_l, nonzero_0; lra | rewrite (pw_exp 0 N), Rmult_0_l; apply exp_0 ]. Qed.

Lemma zero_pw {b} : b <> 0 -> pw 0 b = 0.
Proof. intro N; rewrite pw_0_l, (nonzero_1 N); lra. Qed.

Lemma log_1 : log 1 = 0.
Proof. unfold log; rewrite Rabs_R1; apply ln_1. Qed.

Lemma pw_1_l b : pw 1 b = 1.
Proof. rewrite pw_exp, log_1, Rmult_0_r by lra; apply exp_0. Qed.

Lemma pw_abs a : Rabs a = pw a 1.
Proof.
  by_zero a; [ rewrite zero_pw, Rabs_R0; lra | ].
  rewrite (pw_exp 1 N), Rmult_1_l; unfold log; rewrite exp_ln; auto using Rabs_pos_lt.
Qed.

Lemma pw_1_r {a} : 0 <= a -> pw a 1 = a.
Proof. rewrite <- pw_abs; apply Rabs_pos_eq. Qed.

Lemma pw_1_opp {a} : 0 <= - a -> pw a 1 = - a.
Proof. intro; rewrite <- pw_abs; apply Rabs_left1; lra. Qed.

Lemma abs_cases {P : Prop} a : (pw a 1 = a -> P) -> (pw a 1 = - a -> P) -> P.
Proof. intros A B; destruct (Rle_or_lt 0 a); [ apply A, pw_1_r | apply B, pw_1_opp ]; lra. Qed.

Lemma log_mult {a b} : a * b <> 0 -> log (a * b) = log a + log b.
Proof.
  intro N; unfold log; rewrite Rabs_mult.
  apply ln_mult; apply Rabs_pos_lt; [ exact (ne_times_l N) | exact (ne_times_r N) ].
Qed.

Lemma log_inv a : log (/ a) = - log a.
Proof. by_zero a; [ rewrite log_0; lra | ]. unfold log; rewrite Rabs_inv; apply ln_Rinv, Rabs_pos_lt, N. Qed.

Lemma log_opp a : log (- a) = log a.
Proof. unfold log; now rewrite Rabs_Ropp. Qed.

Lemma log_nonzero a : log (nonzero a) = 0.
Proof. by_zero a; [ apply log_0 | apply log_1 ]. Qed.

Lemma log_pw a b : log (pw a b) = b * log a.
Proof.
  by_zero a.
  - rewrite pw_0_l, log_0. by_zero b; [ rewrite Rminus_0_r, log_1 | replace (1 - 1) with 0 by lra; rewrite log_0 ]; lra.
  - rewrite (pw_exp b N); unfold log at 1. rewrite Rabs_pos_eq by (left; apply exp_pos); apply ln_exp.
Qed.

Lemma log_where t {s} : (t <> 0 -> log t = s) -> log t = nonzero t * s.
Proof. intro H; by_zero t; [ rewrite log_0 | rewrite (H N) ]; lra. Qed.

Lemma log_product {X : set} (f : X -> R) : product f <> 0 -> log (product f) = Σ x : X, log (f x).
Proof.
  apply (fold_paired (fun a b => a <> 0 -> log a = b)); auto using log_1.
  intros a b x y A B N. rewrite (log_mult N), (A (ne_times_l N)), (B (ne_times_r N)); auto.
Qed.

Lemma pw_opp a b : pw (- a) b = pw a b.
Proof. by_zero a; [ now rewrite Ropp_0 | rewrite !pw_exp, log_opp by lra; auto ]. Qed.

Lemma pw_mult a c b : pw (a * c) b = pw a b * pw c b.
Proof.
  by_zero b; [ rewrite !pw_0_r; lra | ].
  by_zero a; [ rewrite zero_pw by auto; lra | ]. by_zero c; [ rewrite zero_pw by auto; lra | ].
  rewrite !pw_exp, log_mult, <- exp_plus by auto using times_ne; f_equal; ring.
Qed.

Lemma pw_pw a b c : pw (pw a b) c = pw a (b * c).
Proof.
  by_zero b; [ now rewrite pw_0_r, pw_1_l | ]. by_zero c; [ now rewrite !pw_0_r | ].
  by_zero a; [ rewrite !zero_pw; auto using times_ne | ].
  rewrite (pw_exp c (pw_ne b N1)), log_pw, (pw_exp _ N1); f_equal; ring.
Qed.

Lemma pw_negative a b : pw a (- b) = / pw a b.
Proof.
  by_zero b; [ rewrite Ropp_0, pw_0_r; lra | ]. by_zero a; [ rewrite !zero_pw, Rinv_0; lra | ].
  rewrite !pw_exp, <- exp_Ropp by auto; f_equal; ring.
Qed.

Lemma pw_inv a b : pw (/ a) b = pw a (- b).
Proof.
  by_zero a; [ now rewrite !pw_0_l, nonzero_opp | ].
  rewrite !pw_exp, log_inv by auto using inv_ne; f_equal; ring.
Qed.

Lemma pw_nonzero a b : pw (nonzero a) b = nonzero (pw a b).
Proof.
  by_zero b; [ rewrite !pw_0_r, nonzero_1; lra | ].
  by_zero a; [ now rewrite zero_pw, nonzero_0 | rewrite pw_1_l, nonzero_1; auto using pw_ne ].
Qed.

Lemma indicator_pw a {b} : b <> 0 -> pw (nonzero a) b = nonzero a.
Proof. intro; by_zero a; auto using zero_pw, pw_1_l. Qed.

(* When a^(b + c) is a^b a^c. *)
Definition splits a b := a <> 0 \/ 0 <= b.

Lemma splits_base {a} b : a <> 0 -> splits a b.
Proof. now left. Qed.

Lemma splits_exponent a {b} : 0 <= b -> splits a b.
Proof. now right. Qed.

Lemma splits_plus {a b c} : splits a b -> splits a c -> splits a (b + c).
Proof. unfold splits; lra. Qed.

Lemma pw_plus {a b c} : splits a b -> splits a c -> pw a (b + c) = pw a b * pw a c.
Proof.
  unfold splits; intros B C. destruct (Req_dec a 0) as [-> | A].
  - by_zero b; [ rewrite Rplus_0_l, pw_0_r; lra | ]. rewrite (zero_pw N), zero_pw; lra.
  - rewrite !pw_exp, <- exp_plus by auto; f_equal; ring.
Qed.

Lemma pw_sum {X : set} a (g : X -> R) : (forall x, splits a (g x)) -> pw a (sum g) = Π x : X, pw a (g x).
Proof.
  intro H; apply (fold_paired (fun s p => splits a s /\ pw a s = p)); auto.
  - split; [ right; lra | apply pw_0_r ].
  - intros ? ? ? ? [A <-] [B <-]; auto using splits_plus, pw_plus.
Qed.

Lemma pw_product {X : set} (f : X -> R) b : pw (product f) b = Π x : X, pw (f x) b.
Proof. apply (fold_paired (fun s p => pw s b = p)); auto using pw_1_l. intros; subst; apply pw_mult. Qed.

Lemma pw_times_whole a b c n : c = INR n * b -> pw a c = pw a b ^ n.
Proof.
  intros ->. rewrite Rmult_comm, <- pw_pw. induction n; [ apply pw_0_r | ].
  rewrite S_INR, pw_plus, IHn, pw_1_r; [ simpl; ring | apply pw_ge0 | right; apply pos_INR | right; lra ].
Qed.

Lemma whole_pw {a} c n : 0 <= a -> c = INR n -> a ^ n = pw a c.
Proof. intros H ->. rewrite (pw_times_whole a 1 _ n), pw_1_r; lra || auto. Qed.

Lemma pw_pow a n b c : c = INR n -> pw (a ^ n) b = pw a (c * b).
Proof.
  intros ->. rewrite (pw_times_whole a b _ n eq_refl).
  induction n; simpl; [ apply pw_1_l | now rewrite pw_mult, IHn ].
Qed.

Lemma pw_of_inverse a b : pw (/ a) b = / pw a b.
Proof. now rewrite pw_inv, pw_negative. Qed.

Lemma inverse_pw a b c : c = - b -> / pw a b = pw a c.
Proof. intros ->; now rewrite pw_negative. Qed.

Lemma log_pow a n c : c = INR n -> log (a ^ n) = c * log a.
Proof.
  intro H. rewrite <- (Rmult_1_l (log (a ^ n))), <- log_pw, (pw_pow a n 1 c H), log_pw; ring.
Qed.

Lemma log_δ {X : set} (x y : X) : log (δ x y) = 0.
Proof. rewrite δ_sharp; apply log_nonzero. Qed.

Lemma product_inv {X : set} (f : X -> R) : (Π x : X, / f x) = / product f.
Proof. apply (fold_paired (fun a b => a = / b)); intros; subst; auto using Rinv_mult; lra. Qed.

Lemma product_nonzero {X : set} (f : X -> R) : (Π x : X, nonzero (f x)) = nonzero (product f).
Proof.
  apply (fold_paired (fun a b => a = nonzero b)); intros; subst; auto using nonzero_mult.
  rewrite nonzero_1; lra.
Qed.

Lemma product_only {X : set} (f g : X -> R) a :
  (forall x, g x = δ x a * g x) -> (Π x : X, pw (f x) (g x)) = pw (f a) (g a).
Proof.
  intro H; apply (fold_only Rmult 1 Rmult_1_l Rmult_1_r X (fun x => pw (f x) (g x))). intros x N; rewrite H.
  destruct (δ_cases x a) as [[? _] | [_ ->]]; [ tauto | rewrite Rmult_0_l; apply pw_0_r ].
Qed.

Lemma product_ne {X : set} (f g : X -> R) :
  (forall x, g x <> 0 -> f x <> 0) -> (Π x : X, pw (f x) (g x)) <> 0.
Proof.
  intro H; apply (fold_keeps (fun a => a <> 0)); auto using times_ne, R1_neq_R0.
  intro x; by_zero (g x); [ rewrite pw_0_r; lra | auto using pw_ne ].
Qed.

Lemma ne_product {X : set} (f g : X -> R) :
  (Π x : X, pw (f x) (g x)) <> 0 -> forall x, g x <> 0 -> f x <> 0.
Proof.
  intros H a N Z; apply H.
  transitivity (Π x : X, pw 0 (δ x a) * pw (f x) (g x)).
  - apply product_ext; intro x. destruct (δ_cases x a) as [[-> _] | [_ ->]].
    + rewrite Z, (zero_pw N); lra.
    + rewrite pw_0_r; lra.
  - rewrite product_times, (product_only (fun _ => 0) _ a), δ_same, zero_pw; try lra.
    intro x; destruct (δ_cases x a) as [[_ ->] | [_ ->]]; lra.
Qed.

Lemma sharp_support {X : set} {p : X -> R} : sharp p -> p = support p.
Proof.
  intro H; apply extensionality_of; intro x; unfold support.
  destruct (H x) as [-> | ->]; [ rewrite nonzero_0 | rewrite nonzero_1 ]; lra.
Qed.

Lemma weighted_le w {a b} : 0 <= w -> (w <> 0 -> a <= b) -> w * a <= w * b.
Proof. intros W H; destruct (Req_dec w 0); [ nra | specialize (H H0); nra ]. Qed.

Lemma bound_used {X : set} gap (lesser greater : X -> R) :
  (forall x, lesser x <= greater x) -> 0 <= gap + (Σ x : X, -1 * greater x) + sum lesser -> 0 <= gap.
Proof. intro H; generalize (sum_le H); rewrite <- sum_scale; lra. Qed.

Lemma by_absurdity z {s} : 0 <= s -> (z <> 0 -> s <> 0 /\ s <= 0) -> z = 0.
Proof. intros S H; destruct (Req_dec z 0); [ auto | specialize (H H0); lra ]. Qed.

Lemma unless_zero {a} : 1 + - nonzero a <> 0 -> nonzero a = 0.
Proof. by_zero a; lra. Qed.

Lemma le_difference {a b} : a <= b -> a + - b <= 0.
Proof. lra. Qed.

Lemma negative_ge0 {a} : a < 0 -> 0 <= - a.
Proof. lra. Qed.

Lemma sum_vanishes {X : set} (f : X -> R) : (forall x, 0 <= f x) -> sum f <= 0 -> forall x, f x = 0.
Proof. intros H S x; generalize (term_le_sum f x H) (H x); lra. Qed.

Lemma ne_above {a b} : 0 <= a -> a <= b -> a <> 0 -> b <> 0.
Proof. lra. Qed.

Lemma log_tangent {t} : 0 < t -> log t <= t - 1.
Proof.
  intro H; unfold log; rewrite Rabs_pos_eq by lra.
  generalize (exp_ineq1_le (ln t)); rewrite exp_ln; lra.
Qed.

Lemma tangent {t} : 0 <= t -> nonzero t + - / t <= log t.
Proof.
  intros [H | <-]; [ | rewrite nonzero_0, Rinv_0, log_0; lra ].
  generalize (log_tangent (Rinv_0_lt_compat t H)); rewrite log_inv, nonzero_1; lra.
Qed.

Lemma log_increases {a b} :
  0 <= a -> 0 <= b -> (b <> 0 -> a <> 0) -> (b <> 0 -> a <> 0 -> 0 <= log a + - log b) -> 0 <= a + - b.
Proof.
  intros A B N H. destruct (Req_dec b 0) as [ | K]; [ lra | ]. specialize (H K (N K)).
  destruct (Rle_or_lt b a) as [ | L]; [ lra | ]. apply ln_increasing in L; [ | specialize (N K); lra ].
  unfold log in H; rewrite !Rabs_pos_eq in H; lra.
Qed.

Lemma square_increases {a} b : 0 <= a -> 0 <= a ^ 2 + - b ^ 2 -> 0 <= a + b.
Proof. nra. Qed.

Lemma below_absolute θ d : 0 <= 1 + - θ -> 0 <= 1 + θ -> θ * d <= pw d 1.
Proof. intros; apply (abs_cases d); intro E; generalize (pw_ge0 d 1); rewrite E; nra. Qed.

Lemma triangle_plus {a c} b : Rabs a <= c -> Rabs (a + b) <= c + Rabs b.
Proof. generalize (Rabs_triang a b); lra. Qed.

Lemma triangle {X : set} (f : X -> R) : Rabs (sum f) <= Σ x : X, Rabs (f x).
Proof.
  apply (fold_paired (fun a b => Rabs a <= b)); intros; [ rewrite Rabs_R0 | generalize (Rabs_triang a x) | ]; lra.
Qed.

Lemma event_is_bounded d v n : 0 <= v -> v ^ S n * nonnegative d <= Rabs (d + v) ^ S n.
Proof.
  intro V; apply (sign_cases d); intro D.
  - rewrite (nonnegative_1 D), Rmult_1_r, Rabs_pos_eq by lra; apply pow_incr; lra.
  - rewrite (nonnegative_0 D), Rmult_0_r; apply pow_le, Rabs_pos.
Qed.

Lemma means {u v} : 0 <= u -> 0 <= v -> pw (u * v) (1 / 2) <= (u + v) * (1 / 2).
Proof.
  intros U V. generalize (pw_ge0 (u * v) (1 / 2)) (pw_times_whole (u * v) (1 / 2) 1 2 ltac:(simpl; lra)).
  rewrite pw_1_r by nra. generalize (pw (u * v) (1 / 2)) (pow2_ge_0 (u - v)); intros; nra.
Qed.

Lemma square_of_sum {X : set} (r s t : X -> R) :
  (forall x, 0 <= r x) -> (forall x, 0 <= t x) -> (forall x, s x * s x = r x * t x) ->
  sum s * sum s <= sum r * sum t.
Proof.
  intros A B C. apply (fold_related (fun r s t => 0 <= r /\ 0 <= t /\ s * s <= r * t)); [ lra | | ].
  - intros a b c x y z (A1 & C1 & B1) (A2 & C2 & B2). split; [ lra | split; [ lra | ] ].
    assert (0 <= a * z + x * c + - (2 * b * y)); [ | lra ].
    apply square_increases; [ nra | ].
    assert (b * b * (y * y) <= a * c * (x * z)) by (apply Rmult_le_compat; nra).
    generalize (pow2_ge_0 (a * z - x * c)); lra.
  - intro x; rewrite C; auto using Rle_refl.
Qed.

Lemma divided_le {a r t} : 0 <= r -> 0 <= t -> a <= r * t -> a * / r <= t.
Proof.
  intros [H | <-] T L; [ | rewrite Rinv_0; lra ].
  apply Rmult_le_reg_l with r; auto. replace (r * (a * / r)) with a by (field; lra); auto.
Qed.

Lemma log_sum {X : set} (a b : X -> R) :
  (forall x, 0 <= a x) -> (forall x, 0 <= b x) -> (forall x, b x <> 0 -> a x <> 0) ->
  (Σ x : X, b x * / sum b * log (a x * / b x)) <= log (sum a * / sum b).
Proof.
  intros A B N. generalize (sum_ge0 A) (sum_ge0 B); intros SA SB.
  destruct (Req_dec (sum b) 0) as [-> | NB].
  { rewrite Rinv_0, Rmult_0_r, log_0. apply Rle_trans with (Σ x : X, 0); [ apply sum_le; intro | rewrite sum_zero ]; lra. }
  assert (NA : sum a <> 0) by (apply (ne_sum b NB); intros x H; apply (sum_ne a x); auto).
  set (L := log (sum a * / sum b)).
  apply Rle_trans with (Σ x : X, (a x * / sum a + b x * (/ sum b * (L - 1)))).
  - apply sum_le; intro x. generalize (times_ge0 (A x) (inv_ge0 SA)) (times_ge0 (B x) (inv_ge0 SB)); intros P Q.
    destruct (Req_dec (b x) 0) as [-> | H]; [ lra | ]. specialize (N x H).
    set (t := a x * / b x * / (sum a * / sum b)).
    assert (T : t <> 0) by (unfold t; auto 8 using times_ne, inv_ne).
    assert (0 <= t) by (unfold t; auto 8 using times_ge0, inv_ge0).
    assert (K : log t <= t - 1) by (apply log_tangent; lra).
    unfold t at 1 in K; rewrite (log_mult T), log_inv in K; fold L in K.
    replace (a x * / sum a) with (b x * / sum b * t) by (unfold t; field; auto). nra.
  - rewrite sum_plus, <- !sum_scale_r. right; field; auto.
Qed.

Lemma nonzero_is_sharp a : nonzero a = 0 \/ nonzero a = 1.
Proof. by_zero a; auto. Qed.

(* A polynomial in sizes, as a real number. *)
Ltac as_real :=
  repeat match goal with
  | |- context [INR (?a - ?b)] => rewrite (minus_INR a b) by nia
  | |- context [INR (?a + ?b)] => rewrite (plus_INR a b)
  | |- context [INR (?a * ?b)] => rewrite (mult_INR a b)
  end; simpl INR; ring.

Lemma sum_δ {X : set} (f : X -> R) a : (Σ x : X, δ x a * f x) = f a.
Proof. rewrite (sum_only _ a), δ_same; [ lra | ]. intro x; destruct (δ_cases x a) as [[_ ->] | [_ ->]]; lra. Qed.

Lemma product_δ {X : set} (f : X -> R) a : (Π x : X, pw (f x) (δ a x)) = pw (f a) 1.
Proof.
  rewrite (product_only f _ a), δ_same; auto.
  intro x; rewrite (δ_sym a x); destruct (δ_cases x a) as [[_ ->] | [_ ->]]; lra.
Qed.

Lemma product_zero {X : set} (f : X -> R) a : f a = 0 -> product f = 0.
Proof.
  intro H; transitivity (Π x : X, pw 0 (δ a x) * f x); [ | rewrite product_times, (product_δ (fun _ => 0)), zero_pw; lra ].
  apply product_ext; intro x; destruct (δ_cases a x) as [[<- _] | [_ ->]]; [ rewrite H | rewrite pw_0_r ]; lra.
Qed.

Lemma one_more {X : set} {K} (s : sequences X K) y : @occurrences X (S K) (s, y) = occurrences s ⊕ point y.
Proof.
  apply extensionality_of; intro x; unfold occurrences, add, point; cbn [tally fst snd].
  destruct (decided _), (δ_cases y x) as [[? ->] | [? ->]]; rewrite ?S_INR; tauto || lra.
Qed.

Lemma occurrences_ge0 {X : set} {K} (s : sequences X K) x : 0 <= occurrences s x.
Proof. apply pos_INR. Qed.

Lemma counts_ge0 {X : set} {K} (φ : draws X K) x : 0 <= counts φ x.
Proof. apply pos_INR. Qed.

Lemma total_point {X : set} (a : X) : sum (point a) = 1.
Proof. rewrite <- (sum_δ (fun _ => 1) a); apply sum_ext; intro x; unfold point; rewrite δ_sym; lra. Qed.

Lemma occurrences_total {X : set} {K} (s : sequences X K) : sum (occurrences s) = INR K.
Proof.
  induction K; [ apply sum_zero | ]. destruct s as [s y].
  rewrite one_more, S_INR; unfold add; now rewrite sum_plus, IHK, total_point.
Qed.

Lemma counts_total {X : set} {K} (φ : draws X K) : sum (counts φ) = INR K.
Proof. destruct φ as [n [s <-]]; apply occurrences_total. Qed.

Lemma sum_sized {X : set} r {f : X -> R} {k} : sum f = k -> (Σ x : X, r * f x) = k * r.
Proof. intros <-; rewrite <- sum_scale; lra. Qed.

Lemma same_counts {X : set} {K} (φ ψ : draws X K) : (forall x, counts φ x = counts ψ x) -> φ = ψ.
Proof.
  destruct φ as [m M], ψ as [n N]; intro H.
  assert (m = n) by (apply extensionality_of; intro; apply INR_eq, H).
  subst; f_equal; apply Classical_Prop.proof_irrelevance.
Qed.

Lemma as_draw_decided {X : set} {K} f (ψ : draws X K) : as_draw K f ψ = if decided (counts ψ = f) then 1 else 0.
Proof.
  unfold as_draw; destruct (decided (counts ψ = f)) as [<- | N].
  - transitivity (Π x : X, 1); [ apply product_ext; intro; now destruct (decided _) | apply product_one ].
  - apply Classical_Prop.NNPP; intro H; destruct N.
    apply extensionality_of; intro x; destruct (decided (counts ψ x = f x)) as [ | D]; [ auto | destruct H ].
    apply (product_zero _ x); now destruct (decided _).
Qed.

Lemma as_draw_δ {X : set} {K} (φ ψ : draws X K) f : (forall x, counts φ x = f x) -> as_draw K f ψ = δ φ ψ.
Proof.
  intro H; apply extensionality_of in H; rewrite as_draw_decided.
  destruct (decided _) as [E | N], (δ_cases φ ψ) as [[E' ->] | [N' ->]]; auto.
  - destruct N'; apply same_counts; intro; now rewrite E, <- H.
  - subst ψ; now destruct N.
Qed.

(* The sum over all sequences of a function of their counts. *)
Definition over_sequences (X : set) K (g : (X -> R) -> R) := Σ s : sequences X K, g (occurrences s).

Lemma over_draws {X : set} K g : (Σ φ : draws X K, coefficient φ * g (counts φ)) = over_sequences X K g.
Proof.
  unfold coefficient; rewrite (sum_ext (fun φ => sum_scale_r _ _)), sum_swap. apply sum_ext; intro s.
  pose (ψ := exist _ (tally s) (ex_intro _ s eq_refl) : draws X K).
  transitivity (Σ φ : draws X K, δ φ ψ * g (counts φ)); [ | apply (sum_δ (fun φ => g (counts φ))) ].
  apply sum_ext; intro φ; unfold accumulation; now rewrite (as_draw_δ ψ), δ_sym.
Qed.

Lemma last_ball {X : set} K g :
  over_sequences X (S K) g = over_sequences X K (fun n => Σ y : X, g (n ⊕ point y)).
Proof. apply (@sum_ext (sequences X K)); intro s; apply sum_ext; intro y; now rewrite one_more. Qed.

Lemma marked_ball {X : set} (a : X) K : forall g,
  over_sequences X (S K) (fun n => n a * g n) = INR (S K) * over_sequences X K (fun n => g (n ⊕ point a)).
Proof.
  assert (H : forall K g, over_sequences X (S K) (fun n => n a * g n) =
    over_sequences X K (fun n => n a * (Σ y : X, g (n ⊕ point y))) + over_sequences X K (fun n => g (n ⊕ point a))).
  { intros k g; rewrite last_ball; unfold over_sequences; rewrite <- sum_plus; apply sum_ext; intro s.
    rewrite <- (sum_δ (fun y => g (occurrences s ⊕ point y)) a), sum_scale, <- sum_plus.
    apply sum_ext; intro y; apply Rmult_plus_distr_r. }
  induction K; intro g; rewrite H.
  - unfold over_sequences, occurrences, sum; simpl; ring.
  - rewrite IHK, (S_INR (S K)), Rmult_plus_distr_r, Rmult_1_l; do 2 f_equal.
    rewrite last_ball; apply sum_ext; intro s; apply sum_ext; intro y.
    f_equal; apply extensionality_of; intro; unfold add; ring.
Qed.

Lemma likelihood_more {X : set} {K} (t : X -> R) (s : sequences X K) a :
  0 <= t a -> likelihood t (occurrences s ⊕ point a) = likelihood t (occurrences s) * t a.
Proof.
  intro H; unfold likelihood; rewrite <- (pw_1_r H), <- product_δ, <- product_times.
  apply product_ext; intro x; apply pw_plus; right; [ apply pos_INR | ].
  unfold point; destruct (δ_cases a x) as [[_ ->] | [_ ->]]; lra.
Qed.

Lemma likelihood_none {X : set} (t : X -> R) (s : sequences X 0) : likelihood t (occurrences s) = 1.
Proof. rewrite <- (product_one X); apply product_ext; intro; apply pw_0_r. Qed.

Lemma iid_counts {X : set} {K} (ω : X -> R) (s : sequences X K) :
  (forall x, 0 <= ω x) -> iid ω K s = likelihood ω (occurrences s).
Proof.
  intro H; induction K; [ now rewrite likelihood_none | ]. destruct s as [s y].
  now rewrite one_more, likelihood_more, <- IHK.
Qed.

Lemma sequence_theorem {X : set} (t : X -> R) K :
  (forall x, 0 <= t x) -> over_sequences X K (likelihood t) = sum t ^ K.
Proof.
  intro H; induction K; [ apply (likelihood_none t tt) | ].
  rewrite last_ball; simpl pow; rewrite <- IHK, Rmult_comm; unfold over_sequences; rewrite sum_scale_r.
  apply sum_ext; intro s; rewrite sum_scale; apply sum_ext; intro y; now apply likelihood_more.
Qed.

(* T^(k - j), where k is known to be "least" or more. It is something else only where T is 0. *)
Definition lowered T k (least j : nat) := if (j <=? least)%nat then pw T (k - INR j) else pw T k / T ^ j.

(* The sum of Π t^n · Π (c + n)(a) over the marked a, once j balls with the counts c are out. *)
Fixpoint derivative {X : set} (t : X -> R) k least (marked : list X) j (c : X -> R) :=
  match marked with
  | nil => lowered (sum t) k least j
  | a :: l => c a * derivative t k least l j c + (k - INR j) * t a * derivative t k least l (S j) (c ⊕ point a)
  end.

Definition at_marks {X : set} (marked : list X) (n : X -> R) := fold_right (fun a => Rmult (n a)) 1 marked.

Lemma lowered_power T K least j :
  0 <= T -> (least <= j + K)%nat -> j = O \/ T <> 0 -> T ^ K = lowered T (INR (j + K)) least j.
Proof.
  intros H L N; unfold lowered; destruct (Nat.leb_spec j least).
  - apply whole_pw; [ auto | rewrite plus_INR; ring ].
  - rewrite <- (whole_pw _ (j + K) H eq_refl), pow_add. destruct N; [ lia | field; now apply pow_nonzero ].
Qed.

Lemma sequence_moments {X : set} {K} (t : X -> R) k least marked :
  (forall x, 0 <= t x) -> INR K = k -> (least <= K)%nat ->
  (Σ s : sequences X K, likelihood t (occurrences s) * at_marks marked (occurrences s)) =
  derivative t k least marked 0 (fun _ => 0).
Proof.
  intros H <- L.
  assert (G : forall M j c, (j + M = K)%nat -> j = O \/ sum t <> 0 ->
    over_sequences X M (fun n => likelihood t n * at_marks marked (c ⊕ n)) = derivative t (INR K) least marked j c).
  { induction marked as [ | a l IH]; intros M j c E N; cbn [derivative].
    - subst K; rewrite <- lowered_power, <- sequence_theorem; auto using sum_ge0. apply sum_ext; intro; apply Rmult_1_r.
    - pose (g n := likelihood t n * at_marks l (c ⊕ n)).
      transitivity (c a * over_sequences X M g + over_sequences X M (fun n => n a * g n)).
      { unfold over_sequences; rewrite sum_scale, <- sum_plus; apply sum_ext; intro; unfold g, add; simpl; ring. }
      f_equal; [ f_equal; now apply IH | ].
      replace (INR K - INR j) with (INR M) by (subst K; rewrite plus_INR; ring).
      destruct M; [ unfold over_sequences, occurrences, sum; simpl; ring | ].
      rewrite marked_ball, Rmult_assoc; f_equal.
      transitivity (t a * over_sequences X M (fun n => likelihood t n * at_marks l (c ⊕ point a ⊕ n))).
      + unfold over_sequences; rewrite sum_scale; apply sum_ext; intro s; unfold g; rewrite likelihood_more by auto.
        replace (c ⊕ (occurrences s ⊕ point a)) with (c ⊕ point a ⊕ occurrences s); [ ring | ].
        apply extensionality_of; intro; unfold add; ring.
      + apply beside_nonzero; intro A; apply IH; [ lia | right; now apply (sum_ne t a) ]. }
  rewrite <- (G K) by auto. apply sum_ext; intro s; do 2 f_equal.
  apply extensionality_of; intro; unfold add; ring.
Qed.

Lemma draw_moments {X : set} {K} (t : X -> R) k least marked :
  (forall x, 0 <= t x) -> INR K = k -> (least <= K)%nat ->
  (Σ φ : draws X K, coefficient φ * (likelihood t (counts φ) * at_marks marked (counts φ))) =
  derivative t k least marked 0 (fun _ => 0).
Proof. rewrite (over_draws K (fun n => likelihood t n * at_marks marked n)); apply sequence_moments. Qed.

Definition factorials {X : set} (n : X -> nat) := Π x : X, INR (fact (n x)).

Lemma factorials_ne {X : set} (n : X -> nat) : factorials n <> 0.
Proof. apply (fold_keeps (fun a => a <> 0)); auto using times_ne, R1_neq_R0, INR_fact_neq_0. Qed.

Lemma orderings {X : set} K : forall n : X -> nat, (Σ x : X, INR (n x)) = INR K ->
  over_sequences X K (fun m => if decided ((fun x => INR (n x)) = m) then 1 else 0) * factorials n = INR (fact K).
Proof.
  induction K; intros n H.
  - assert (n = fun _ => O) as ->.
    { apply extensionality_of; intro x; apply INR_eq, (sum_vanishes (fun x => INR (n x))); auto using pos_INR.
      now right. }
    unfold factorials; simpl; rewrite product_one; unfold over_sequences, sum; simpl.
    destruct (decided _) as [ | N]; [ lra | now destruct N ].
  - apply (ne_sum (fun x => INR (n x))); [ rewrite H; now apply not_0_INR | intros a A ].
    pose (less x := if decided (a = x) then pred (n x) else n x).
    assert (P : n a = S (pred (n a))) by (destruct (n a); [ now destruct A | auto ]).
    assert (E : forall x, INR (n x) = INR (less x) + point a x /\ INR (fact (n x)) = INR (fact (less x)) * pw (INR (n x)) (δ a x)).
    { intro x; unfold less, point; destruct (decided _), (δ_cases a x) as [[? ->] | [? ->]]; try tauto.
      - subst x; rewrite pw_1_r, <- S_INR, Rmult_comm, <- mult_INR by apply pos_INR. now rewrite P.
      - rewrite pw_0_r; lra. }
    rewrite (sum_ext (fun x => proj1 (E x))), sum_plus, total_point, S_INR in H.
    unfold factorials; rewrite (product_ext (fun x => proj2 (E x))), product_times, product_δ, pw_1_r by apply pos_INR.
    rewrite fact_simpl, mult_INR, <- (IHK less), (Rmult_comm _ (INR (n a))), <- !Rmult_assoc by lra; f_equal.
    transitivity (over_sequences X (S K) (fun m => m a * if decided ((fun x => INR (n x)) = m) then 1 else 0)).
    + unfold over_sequences; rewrite sum_scale_r; apply sum_ext; intro s. destruct (decided _) as [<- | ]; lra.
    + rewrite marked_ball; f_equal; apply sum_ext; intro s.
      destruct (decided _) as [Q | N], (decided _) as [Q' | N']; auto; [ destruct N' | destruct N ];
        apply extensionality_of; intro x; destruct (E x) as [F _].
      * generalize (f_equal (fun g => g x) Q); unfold add; lra.
      * now rewrite <- Q'.
Qed.

Lemma coefficient_value {X : set} {K} (φ : draws X K) : coefficient φ = INR (fact K) / factorials (balls φ).
Proof.
  rewrite <- (orderings K (balls φ) (counts_total φ)); unfold Rdiv.
  rewrite Rinv_r_simpl_l by apply factorials_ne. apply sum_ext; intro; apply as_draw_decided.
Qed.

Lemma coefficient_ne {X : set} {K} (φ : draws X K) : coefficient φ <> 0.
Proof. rewrite coefficient_value; apply times_ne; auto using INR_fact_neq_0, inv_ne, factorials_ne. Qed.

Lemma coefficient_ge0 {X : set} {K} (φ : draws X K) : 0 <= coefficient φ.
Proof. apply sum_ge0; intro; unfold accumulation; rewrite as_draw_decided; destruct (decided _); lra. Qed.

Definition is_whole a := {n | INR n = a}.

Lemma whole_count n : is_whole (INR n).
Proof. now exists n. Qed.

Lemma whole_number n {a} : INR n = a -> is_whole a.
Proof. now exists n. Qed.

Lemma whole_plus {a b} : is_whole a -> is_whole b -> is_whole (a + b).
Proof. intros [m <-] [n <-]; exists (m + n)%nat; apply plus_INR. Qed.

Lemma whole_times {a b} : is_whole a -> is_whole b -> is_whole (a * b).
Proof. intros [m <-] [n <-]; exists (m * n)%nat; apply mult_INR. Qed.

Lemma whole_nonzero a : is_whole (nonzero a).
Proof. unfold nonzero; destruct (Req_EM_T a 0); [ now exists O | now exists (S O) ]. Qed.

Lemma whole_δ {X : set} (x y : X) : is_whole (δ x y).
Proof. rewrite δ_sharp; apply whole_nonzero. Qed.

Lemma whole_sum {X : set} : forall f : X -> R, (forall x, is_whole (f x)) -> is_whole (sum f).
Proof.
  unfold sum; induction X; simpl; auto. intros f H.
  induction (members F); [ now exists O | now apply whole_plus ].
Qed.

Definition draw_of {X : set} K (f : X -> R) := {φ : draws X K | forall x, counts φ x = f x}.
Definition drawn {X K f} (W : @draw_of X K f) : draws X K := proj1_sig W.

Lemma drawn_counts {X K f} (W : @draw_of X K f) x : counts (drawn W) x = f x.
Proof. apply (proj2_sig W). Qed.

(* Whole counts that total K are those of a draw. *)
Lemma draw_with {X : set} K (f : X -> R) : (forall x, is_whole (f x)) -> sum f = INR K -> draw_of K f.
Proof.
  intros W H; pose (n x := proj1_sig (W x)); assert (E : forall x, INR (n x) = f x) by (intro; apply (proj2_sig (W x))).
  enough (S : exists s : sequences X K, tally s = n) by (exists (exist _ n S); exact E).
  generalize (INR_fact_neq_0 K); rewrite <- (orderings K n) by now rewrite (sum_ext E).
  intro N; apply (ne_sum _ (ne_times_l N)); intros s; destruct (decided _) as [Q | ]; [ exists s | tauto ].
  apply extensionality_of; intro x; apply INR_eq; symmetry; apply (f_equal (fun g => g x) Q).
Qed.

(* The chance of φ, by the rest χ of the urn. *)
Lemma hypergeometric_rest {X : set} {N K L} (υ : draws X N) (φ : draws X K) (with_φ : draws X L -> draws X N) :
  (N = K + L)%nat -> (forall χ x, counts (with_φ χ) x = counts φ x + counts χ x) ->
  hypergeometric X N K υ φ = (Σ χ : draws X L, δ υ (with_φ χ) * (coefficient φ * coefficient χ)) * / coefficient υ.
Proof.
  intros -> H; unfold hypergeometric.
  assert (B : forall χ x, (balls (with_φ χ) x = balls φ x + balls χ x)%nat).
  { intros; apply INR_eq; rewrite plus_INR; apply H. }
  assert (C : forall k l, choose (k + l) k = INR (fact (k + l)) * (/ INR (fact k) * / INR (fact l))).
  { intros; unfold choose, Rdiv; destruct (Nat.leb_spec k (k + l)); [ | lia ].
    now replace (k + l - k)%nat with l by lia; rewrite Rinv_mult. }
  destruct (decided (exists x, balls υ x < balls φ x)%nat) as [[x F] | F].
  - replace (product _) with 0; [ replace (sum _) with 0; [ lra | ] | ].
    + rewrite <- (sum_zero (draws X L)) at 1; apply sum_ext; intro χ.
      destruct (δ_cases υ (with_φ χ)) as [[-> _] | [_ ->]]; [ rewrite B in F; lia | lra ].
    + symmetry; apply (product_zero _ x); unfold choose; destruct (Nat.leb_spec (balls φ x) (balls υ x)); [ lia | auto ].
  - destruct (draw_with L (fun x => counts υ x + -1 * counts φ x)) as [χ E].
    { intro x; exists (balls υ x - balls φ x)%nat; unfold counts; rewrite minus_INR; [ lra | apply Nat.nlt_ge; eauto ]. }
    { rewrite sum_plus, <- sum_scale, !counts_total, plus_INR; lra. }
    assert (υ = with_φ χ) as -> by (apply same_counts; intro; rewrite H, E; lra).
    rewrite (sum_only _ χ), δ_same.
    + rewrite C, !coefficient_value.
      replace (product _) with (factorials (balls (with_φ χ)) * (/ factorials (balls φ) * / factorials (balls χ))).
      * field; auto 8 using factorials_ne, INR_fact_neq_0.
      * unfold factorials; rewrite <- !product_inv, <- !product_times; apply product_ext; intro x; now rewrite B, C.
    + intro ψ; destruct (δ_cases ψ χ) as [[_ ->] | [D ->]], (δ_cases (with_φ χ) (with_φ ψ)) as [[Q ->] | [_ ->]]; try lra.
      destruct D; apply same_counts; intro x; generalize (H χ x); rewrite Q, H; lra.
Qed.

(* Distinct monomials are independent: scaling the variables removes them one by one. *)
Lemma no_coefficient {X : set} {K} (φ : draws X K) : forall f : draws X K -> R,
  (forall t, (Σ ψ : draws X K, f ψ * likelihood (fun x => Rabs (t x)) (counts ψ)) = 0) -> f φ = 0.
Proof.
  assert (A : forall l f, (forall ψ, ψ = φ \/ In ψ l \/ f ψ = 0) ->
    (forall t, (Σ ψ : draws X K, f ψ * likelihood (fun x => Rabs (t x)) (counts ψ)) = 0) -> f φ = 0).
  { induction l as [ | χ l IH]; intros f Z H.
    - rewrite <- (H (fun _ => 1)), (sum_only _ φ).
      + unfold likelihood; rewrite Rabs_R1, (product_ext (fun x => pw_1_l _)), product_one; lra.
      + intro ψ; destruct (Z ψ) as [-> | [[] | ->]]; rewrite ?δ_same; lra.
    - destruct (decided (exists x, counts φ x <> counts χ x)) as [[a D] | D].
      + apply (nonzero_beside (r := pw 2 (counts φ a) - pw 2 (counts χ a))).
        { intro E; apply D, (nonzero_beside (r := log 2)); [ apply Rgt_not_eq, log_positive; lra | ].
          rewrite !(Rmult_comm (log 2)), <- !log_pw; f_equal; lra. }
        rewrite Rmult_0_r; apply (IH (fun ψ => (pw 2 (counts ψ a) - pw 2 (counts χ a)) * f ψ)).
        * intro ψ; destruct (Z ψ) as [ | [[<- | ] | ->]]; auto; right; right; lra.
        * intro t; transitivity (0 + - pw 2 (counts χ a) * 0); [ | lra ].
          rewrite <- (H (fun x => pw 2 (δ a x) * t x)) at 1; rewrite <- (H t), sum_scale, <- sum_plus.
          apply sum_ext; intro ψ.
          replace (likelihood (fun x => Rabs (_ * t x)) _) with
            (pw (pw 2 (counts ψ a)) 1 * likelihood (fun x => Rabs (t x)) (counts ψ)); [ rewrite pw_pw, Rmult_1_r; ring | ].
          unfold likelihood; rewrite <- (product_δ (fun x => pw 2 (counts ψ x))), <- product_times.
          apply product_ext; intro x; rewrite Rabs_mult, pw_mult, (Rabs_pos_eq _ (pw_ge0 _ _)), !pw_pw.
          do 2 f_equal; ring.
      + assert (χ = φ) as -> by (apply same_counts; intro x; destruct (Req_dec (counts φ x) (counts χ x)); [ auto | destruct D; eauto ]).
        apply IH; auto. intro ψ; destruct (Z ψ) as [ | [[ | ] | ]]; auto. }
  intro f; destruct (values_listed (@tally X K)) as [l [_ L]]; apply (A l); auto.
Qed.

Lemma by_generating {X : set} {K} (f g w : draws X K -> R) : (forall φ, w φ <> 0) ->
  (forall t, (Σ φ : draws X K, f φ * (w φ * likelihood (fun x => Rabs (t x)) (counts φ))) =
              Σ φ : draws X K, g φ * (w φ * likelihood (fun x => Rabs (t x)) (counts φ))) ->
  forall φ, f φ = g φ.
Proof.
  intros W H φ; apply (nonzero_beside (W φ)), difference_zero.
  apply (no_coefficient φ (fun φ => w φ * f φ + - (w φ * g φ))); intro t.
  rewrite <- (zero_difference (H t)), <- (Rmult_1_l (sum (fun φ => g φ * _))), Ropp_mult_distr_l, sum_scale, <- sum_plus.
  apply sum_ext; intro; ring.
Qed.

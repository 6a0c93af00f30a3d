# What the papers get wrong or leave open, for the report's page. An edit here retrains nothing.
# A point may name the `setting` that chooses between its readings, and put each of its `values` in
# words. Every claim, table and figure whose runs have that setting then says which one they used.
# The page also gives the results of the point's `table`, which compares the readings.

papers:
  MITM:
    what seems wrong:
      - where: Eq. 6
        paper: >-
          It sums over the old classes' logits, but its n is that of Eq. 5, the number of classes
          in one task. From the third task on, those are different numbers.
        ours: >-
          We divide by one task's classes, which is the default, trailing_norm=task. With
          trailing_norm=old, n counts the old classes, so the loss is a mean like Eq. 5. The choice
          is ours, and it also changes LwF-SS, which has the same term. So the report gives MITM's
          lead over the stronger of LwF-SS's two readings too.
        setting: trailing_norm
        table: eq-6-whole
        values: {old: divided by all old classes, task: divided by one task's classes}
      - where: The text before Eq. 6
        paper: It gives the trailing network the leading network's symbol, φ.
        ours: It means ψ, as in the equation itself.
      - where: Eq. 9 and 10
        paper: >-
          The cross-entropy is taken on φ and the distillation on θ, though these ablations have
          no leading network.
        ours: Both terms train the one network, θ.
      - where: Eq. 12
        paper: >-
          The cross-entropy covers stored images too, but only the current task's logits. The
          label of a stored image is not among them.
        ours: The softmax covers all classes seen so far.
      - where: Appendix A.2
        paper: It calls the small buffer 20 exemplars a class. 200 over 100 classes is 2.
        ours: The buffer holds 200 images in all, as Table 6 says.
      - where: Table 3, joint training
        paper: >-
          Its FAσ is Table 1's to the last digit. Twenty groups of 5 classes should spread more
          than ten groups of 10.
        ours: The row was copied. We measure FAσ over the twenty groups, so ours may be higher.
      - where: Tables 1 and 3, EWC and LwF
        paper: >-
          Both end about twice as accurate in 20 steps as in 10, the easier setting. Table 1 ran
          them in mammoth, and Tables 2 and 3 quote them from the EFC paper.
        ours: >-
          They are two variants under one name. We run mammoth's for Table 1, and assume FACIL's,
          with a softmax on each task's classes, for the other two.
    what is open:
      - where: The network
        paper: >-
          It is called a slimmed ResNet-18, with no width. The network cited for it has 20
          channels, and mammoth's and EFC's have 64.
        ours: >-
          64. With 20 channels (backbone=resnet18-slim), our joint training ends several points below
          the published accuracy, as the profile slim records.
      - where: The recipe
        paper: It gives no batch size and no size of crop, and does not list its fixed class order.
        ours: "mammoth's: batches of 32 (batch_size), a padding of 4 pixels, and the order of the labels."
      - where: The leading network
        paper: >-
          It does not say whether the three networks start from the same weights, or what becomes
          of the leading one when a task ends.
        ours: >-
          They start equal, and the leading one trains on. The settings shared_init and
          leading_at_boundary give the other readings.
      - where: The trailing network
        paper: It is frozen, yet it updates its batch-norm statistics.
        ours: We follow that. With trailing_bn=eval, its statistics are frozen too.
      - where: Forgetting
        paper: >-
          It cites De Lange et al., who measure from a task's accuracy just after it was learned.
          mammoth, in which two baselines ran, measures from the task's peak.
        ours: De Lange et al.'s, for every row.
      - where: Figure 2
        paper: >-
          The stability gap is judged by eye. The caption speaks of validation accuracy, but no
          validation set is described.
        ours: >-
          We plot test accuracy, and call it a gap if the previous task dips by more than 2 points
          in a task's first 200 steps and then recovers.
      - where: Section 4.3
        paper: It reports a gain in FAA of more than 9% over LwF+LDC.
        ours: >-
          That is relative. It is 4.2 points, over a quoted value whose own deviation is 2.8.
      - where: Table 1, DMC
        paper: The 37 is an estimate from another paper's results, with no auxiliary set named.
        ours: It is no target. We distil on Tiny ImageNet's images.
      - where: Table 6
        paper: >-
          It takes all settings from Boschini et al., who have none for MITM. How exemplars are
          chosen is not said.
        ours: >-
          The baselines use mammoth's recipe for 500 exemplars at both sizes. MITM keeps its own
          schedule, and fills its buffer by reservoir sampling.

  Murata:
    what seems wrong:
      - where: Eq. 2
        paper: >-
          Both terms compare the same two vectors, and stop the gradient on each in turn. So both
          get a gradient, and nothing guards against collapse.
        ours: SimSiam's own loss, in which each view predicts the other's detached projection.
      - where: Eq. 8
        paper: >-
          The square stands inside the derivative. The sum then has a sign, and a weight could turn
          negative.
        ours: The derivative is squared. ω starts at 0.
      - where: Section 5.3, on Table 4
        paper: >-
          The text has the last row 2.17 points above the second on the new tasks. The table has
          74.35 and 72.52, which are 1.83 apart.
        ours: We go by the table.
    what is open:
      - where: The supplement
        paper: >-
          α, the three λ and the other tuned values are left to a supplement that we could not
          find. The paper gives a learning rate for the first task only.
        ours: >-
          We tuned them the authors' way, on three tasks cut from the first, but at a far smaller
          scale, where the search barely decides. A miss here may be ours and not the paper's.
      - where: First-task and new-task accuracy
        paper: Their definitions are in the supplement too.
        ours: >-
          The first task's accuracy is averaged over all task ends, its own included. Each later
          task is scored just after it is learned, and those scores are averaged.
      - where: Table 1, ImageNet100
        paper: >-
          The rows without the framework are quoted from other papers, and the 100 classes are not
          listed.
        ours: >-
          Those gains are not controlled comparisons. We train both rows alike, on UCIR's subset,
          which the paper cites.
      - where: The base methods
        paper: >-
          Their training is described in the supplement. The paper does not say whether UCIR and
          PODNet predict by their head or by the nearest mean.
        ours: >-
          We follow public code where there is some, and predict by the head. IL-Baseline and BSCE
          distil at temperature 2.
      - where: Batch normalisation
        paper: >-
          The plain and the attended path share their layers, and see weak and strong views. Which
          of these set the running statistics is not said.
        ours: Each path has its own statistics, and only weak views change them.
      - where: The schedule
        paper: A cosine decay is stated for CIFAR-100's first task alone.
        ours: Every task has one.
      - where: Section 4.2
        paper: The evidence that an SE-ResNet is less stable than a ResNet is in the supplement.
        ours: We compare the two by the first task's accuracy, under BSCE.

# The experiments of Kovács et al. (2026); see docs/kovacs.md.
data: sentences
sweeps: true

sizes:
  paper:
    configs:
      transformer:
        components.spans.model.encoder.name: FacebookAI/xlm-roberta-large
        training.optimizer.pretrained_learn_rate: 0.00003
      gliner:
        initialize.components.gliner.architecture.model_name: FacebookAI/xlm-roberta-large
  # For two CPU cores. The ablations are short: a third of the epochs, in smaller batches.
  base:
    configs:
      kovacs:
        components.spans.model.encoder.name: FacebookAI/xlm-roberta-base
        components.spans.model.encoder.freeze_embeddings: true
        initialize.components.spans.label_encoder.name: &labels sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
        initialize.components.spans.label_encoder.pooling: mean
        training.accumulate_gradient: 1
        training.batcher.size: 14
        training.max_epochs: 10
        training.eval_frequency: 100000  # only the last step is scored, and kept
        training.patience: 0  # dev is scored too seldom here, and would stop runs by chance
      gliner: {initialize.components.gliner.max_width: 30}
    systems:
      paper: {training.batcher.size: 32, training.max_epochs: 30, training.eval_frequency: 30}
      whole-charters: {training.batcher.size: 2}

systems:
  paper: {config: kovacs, seeds: 3}
  ours:
    config: transformer
    seeds: 3
    epochs: 12
    overrides:
      components.spans.zones_key: null
      corpora.train.swap_share: 0.3
      corpora.train.noise.share: 0.0
      training.batcher.size: 6
      training.optimizer.learn_rate: 0.002
      training.optimizer.pretrained_learn_rate: 0.00008
  gliner:
    config: gliner
    overrides:
      initialize.components.gliner.architecture.labels_encoder: *labels
      fine_tuning.batch_size: 8

  # Table 2
  paper-short: {config: kovacs, size: base}
  no-infonce:
    config: kovacs
    overrides: {components.spans.model.loss.info_nce_weight: 0.0}
  mean-pooling:
    config: kovacs
    overrides: {components.spans.model.attention_heads: 0}
  no-temperature:
    weights: paper  # it acts only in tagging
    overrides: {components.spans.temperature: 1.0}
  no-dynamic-focal:
    config: kovacs
    overrides: {components.spans.model.loss.gamma_rare: 1.0}
  no-hard-negatives:
    config: kovacs
    overrides: {components.spans.model.candidates.hard_share: 0.0}

  # The two that the paper leaves out
  label-codes:
    config: kovacs
    overrides: {initialize.components.spans.label_encoder.prompts: codes}
  whole-charters:
    config: kovacs
    data: charters
    # As many words in a step as the sentences have.
    overrides: {components.spans.zones_key: zones, training.batcher.size: 5}

  # The width sweep: in training and tagging, or in tagging alone
  width-55: {config: kovacs, overrides: &55 {components.spans.model.candidates.max_width: 55}}
  width-85: {config: kovacs, overrides: &85 {components.spans.model.candidates.max_width: 85}}
  tagging-width-55: {weights: paper, overrides: *55}
  tagging-width-85: {weights: paper, overrides: *85}

  # Table 1's published checkpoints
  gliner-bi-large-zero-shot: {config: gliner-bi-large, trained: false, size: paper}
  gliner-multi-zero-shot: {config: gliner-multi, trained: false, size: paper}
  gliner-medieval-zero-shot: {config: gliner-medieval, trained: false, size: paper}
  gliner-stock-zero-shot: {config: gliner-stock, trained: false, size: paper}
  gliner-bi-large: {config: gliner-bi-large, size: paper}
  gliner-multi: {config: gliner-multi, size: paper}
  gliner-medieval: {config: gliner-medieval, size: paper}

tables:
  # Its scores for each label are Table 4.
  table-1:
    systems:
      [paper, ours, gliner, gliner-bi-large, gliner-multi, gliner-medieval, gliner-bi-large-zero-shot,
       gliner-multi-zero-shot, gliner-medieval-zero-shot, gliner-stock-zero-shot]
  table-2:
    systems:
      [paper-short, paper, no-infonce, mean-pooling, no-dynamic-focal,
       no-hard-negatives, label-codes, whole-charters]
  table-2-temperature: {systems: [paper, no-temperature]}
  widths: {systems: [paper-short, paper, width-55, width-85]}
  tagging-widths: {systems: [paper, tagging-width-55, tagging-width-85]}

# The experiments of Torres Aguilar (2022); see docs/torres.md.
data: sentences
labels: [PERS, LOC]

sizes:
  paper:
    configs:
      transformer:
        components.spans.model.encoder.name: FacebookAI/xlm-roberta-large
        training.optimizer.pretrained_learn_rate: 0.00003
  # For two CPU cores.
  base:
    configs:
      torres:
        components.bio.model.encoder.name: FacebookAI/xlm-roberta-base
        components.bio.model.encoder.freeze_embeddings: true

systems:
  xlm-roberta: {config: torres}
  xlm-roberta-flat: {config: torres, overrides: {components.bio.mode: flat}}
  xlm-roberta-flat-nested: {config: torres, overrides: {components.bio.mode: flat-nested}}

  mbert:
    config: torres
    overrides: &mbert {components.bio.model.encoder.name: google-bert/bert-base-multilingual-cased}
  mbert-flat:
    config: torres
    size: paper
    overrides: {<<: *mbert, components.bio.mode: flat}
  mbert-flat-nested:
    config: torres
    size: paper
    overrides: {<<: *mbert, components.bio.mode: flat-nested}

  stacked:
    config: stacked
    overrides: &embeddings
      paths.characters: EMBEDDINGS/characters.safetensors
      paths.vectors: EMBEDDINGS/vectors
  stacked-flat: {config: stacked, overrides: {<<: *embeddings, components.bio.mode: flat}}
  stacked-flat-nested: {config: stacked, overrides: {<<: *embeddings, components.bio.mode: flat-nested}}
  stacked-lat: {config: stacked, data: lat, overrides: *embeddings}
  stacked-fro: {config: stacked, data: fro, overrides: *embeddings}
  stacked-spa: {config: stacked, data: spa, overrides: *embeddings}
  combined: {combines: [stacked-lat, stacked-fro, stacked-spa]}

  spans:
    config: transformer
    data: charters
    epochs: 4
    overrides:
      components.spans.zones_key: null
      corpora.train.noise.share: 0.0
      corpora.train.swap_share: 0.2
  stock-ner: {config: stock-ner, key: ents}
  flair: {peer: true}

tables:
  table-3-latin: {systems: [stacked-lat], data: lat, tags: nested}
  table-3-french: {systems: [stacked-fro], data: fro, tags: nested}
  table-3-spanish: {systems: [stacked-spa], data: spa, tags: nested}
  table-4:
    systems: &all [xlm-roberta, xlm-roberta-flat, xlm-roberta-flat-nested, mbert, stacked, combined, spans, stock-ner, flair]
    tags: nested
  table-5-flat: {systems: [xlm-roberta-flat, mbert-flat, stacked-flat], tags: flat}
  table-5-flat-nested:
    systems: [xlm-roberta-flat-nested, mbert-flat-nested, stacked-flat-nested]
    tags: flat-nested
  table-6: {systems: *all, part: external, tags: nested}

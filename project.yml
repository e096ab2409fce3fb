title: chartula
description: >-
  Nested entities and diplomatic zones in medieval charters. Set a variable like this:
  `spacy project run all . --vars.corpus charters19`. See docs/training.md.

vars:
  # `sample` is in corpus/. Any other is a folder of the data folder, with train, dev and test.
  corpus: sample
  data: assets
  config: light
  epochs: 30
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  # For distillation: charters in the data folder, and how many words of them to use.
  unlabelled: unlabelled.jsonl.xz
  unlabelled_words: 1800000
  teacher_epochs: 6
  student_epochs: 24
  # How many processes label them. Each holds a teacher, of some 2 GB.
  workers: 1
  # For the papers' experiments: docs/kovacs.md and docs/torres.md.
  paper_corpus: ours
  size: base
  systems: all
  charter_key: charter
  embedding_minutes: 60
  character_width: 1024
  vector_epochs: 5
  flair_python: .venv-flair/bin/python

directories: [corpus/generated, training, metrics, packages, visuals]

assets:
  - dest: ${vars.data}/kovacs
    description: >-
      The corpus of Consolo, Kovács and Vogeler (CC BY 4.0). Unpack it into this folder from
      https://doi.org/10.5281/zenodo.19009431
    extra: true
  - dest: ${vars.data}/torres/train_set_all_17_03_2022.txt
    description: The corpus of Torres Aguilar (CC BY 4.0)
    url: https://gitlab.com/magistermilitum/ner_medieval_multilingual/-/raw/18046c490a9b911d7fa047804234f232f2a48335/large_datasets/train_set_all_17_03_2022.txt
    extra: true
  - dest: ${vars.data}/torres/val_set_all_17_03_2022.txt
    description: The corpus of Torres Aguilar (CC BY 4.0)
    url: https://gitlab.com/magistermilitum/ner_medieval_multilingual/-/raw/18046c490a9b911d7fa047804234f232f2a48335/large_datasets/val_set_all_17_03_2022.txt
    extra: true
  - dest: ${vars.data}/torres/test_set_all_17_03_2022.txt
    description: The corpus of Torres Aguilar (CC BY 4.0)
    url: https://gitlab.com/magistermilitum/ner_medieval_multilingual/-/raw/18046c490a9b911d7fa047804234f232f2a48335/large_datasets/test_set_all_17_03_2022.txt
    extra: true

workflows:
  all: [convert, train, evaluate, package, visualise]
  distil: [convert, teacher, calibrate-teacher, label, student, calibrate-student]
  paper-kovacs: [kovacs-corpus, kovacs-runs, kovacs-tables]
  paper-torres: [torres-corpus, torres-embeddings, torres-runs, torres-tables]

commands:
  - name: charters19
    help: Rebuild charters19 in the data folder, from its public sources and our labels
    script:
      - python scripts/rebuild_corpus.py --data "${vars.data}" --output "${vars.data}/charters19"

  - name: charters19-plus
    help: Make charters19_plus in the data folder, which has more training charters
    script:
      - >-
        python scripts/rebuild_corpus.py --plus --data "${vars.data}"
        --output "${vars.data}/charters19_plus"

  # It declares no outputs, and so always runs: its inputs may be anywhere.
  - name: convert
    help: Turn the corpus into DocBins, and report the spans that do not align with tokens
    script:
      - python scripts/convert_corpus.py ${vars.corpus} "${vars.data}" corpus/generated/${vars.corpus}

  - name: train
    help: Train a pipeline, or resume its training
    script:
      - >-
        python scripts/train.py configs/${vars.config}.cfg training/${vars.corpus}_${vars.config}
        --epochs ${vars.epochs} --gpu ${vars.gpu}
        --paths.train corpus/generated/${vars.corpus}/train.spacy
        --paths.dev corpus/generated/${vars.corpus}/dev.spacy
    deps:
      - configs/${vars.config}.cfg
      - corpus/generated/${vars.corpus}/train.spacy
      - corpus/generated/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}_${vars.config}/model-best

  - name: evaluate
    help: Score the pipeline on the test split, and write a report to metrics/
    script:
      - >-
        python -m chartula evaluate corpus/generated/${vars.corpus}/test.spacy --gpu ${vars.gpu}
        --model training/${vars.corpus}_${vars.config}/model-best
        -o metrics/${vars.corpus}_${vars.config}
    deps:
      - corpus/generated/${vars.corpus}/test.spacy
      - training/${vars.corpus}_${vars.config}/model-best
    outputs:
      - metrics/${vars.corpus}_${vars.config}

  - name: package
    help: Add the value rules and a model card, and build a wheel in packages/
    script:
      - >-
        python scripts/finish_pipeline.py training/${vars.corpus}_${vars.config}/model-best
        training/${vars.corpus}_${vars.config}/finished --name chartula_${vars.corpus}_${vars.config}
        --data corpus/credits/${vars.corpus}.md --tests corpus/generated/${vars.corpus}/test.spacy
      - python -m spacy package training/${vars.corpus}_${vars.config}/finished packages --build wheel --force
    deps:
      - training/${vars.corpus}_${vars.config}/model-best
    outputs:
      - packages/xx_chartula_${vars.corpus}_${vars.config}-0.1.0

  - name: visualise
    help: Show the tagged test split as a page in visuals/
    script:
      - >-
        python -m chartula tag corpus/generated/${vars.corpus}/test.spacy --gpu ${vars.gpu}
        --model training/${vars.corpus}_${vars.config}/model-best
        --to html -o visuals/${vars.corpus}_${vars.config}.html
    deps:
      - corpus/generated/${vars.corpus}/test.spacy
      - training/${vars.corpus}_${vars.config}/model-best
    outputs:
      - visuals/${vars.corpus}_${vars.config}.html

  - name: teacher
    help: Train the transformer that labels the unlabelled charters
    script:
      - >-
        python scripts/train.py configs/transformer.cfg training/${vars.corpus}_teacher
        --epochs ${vars.teacher_epochs} --gpu ${vars.gpu}
        --corpora.train.noise.share 0.15 --corpora.train.swap_share 0.1
        --paths.train corpus/generated/${vars.corpus}/train.spacy
        --paths.dev corpus/generated/${vars.corpus}/dev.spacy
    deps:
      - configs/transformer.cfg
      - corpus/generated/${vars.corpus}/train.spacy
    outputs:
      - training/${vars.corpus}_teacher/model-best

  - name: calibrate-teacher
    help: Choose the teacher's temperature and threshold on dev
    script:
      - >-
        python scripts/calibrate.py training/${vars.corpus}_teacher/model-best
        corpus/generated/${vars.corpus}/dev.spacy training/${vars.corpus}_teacher/calibrated
        --gpu ${vars.gpu}
    deps:
      - corpus/generated/${vars.corpus}/dev.spacy
      - training/${vars.corpus}_teacher/model-best
    outputs:
      - training/${vars.corpus}_teacher/calibrated

  - name: label
    help: Choose unlabelled charters that repeat no evaluation text, and tag them with the teacher
    script:
      - >-
        python scripts/select_unlabelled.py "${vars.data}/${vars.unlabelled}"
        --words ${vars.unlabelled_words}
        --corpus corpus/generated/${vars.corpus} --benchmarks "${vars.data}/benchmarks"
      - >-
        python -m chartula tag corpus/generated/${vars.corpus}/chosen.jsonl --gpu ${vars.gpu}
        --model training/${vars.corpus}_teacher/calibrated
        --workers ${vars.workers} -o corpus/generated/${vars.corpus}/silver.spacy
    deps:
      - ${vars.data}/${vars.unlabelled}
      - training/${vars.corpus}_teacher/calibrated
    outputs:
      - corpus/generated/${vars.corpus}/silver.spacy

  - name: student
    help: Train the light pipeline on the corpus and on the teacher's labels
    script:
      - python -m chartula convert corpus/sample/train.charters -o corpus/generated/extra.spacy
      - >-
        python scripts/train.py configs/light.cfg training/${vars.corpus}_student
        --epochs ${vars.student_epochs} --gpu ${vars.gpu} --training.batcher.size 8
        --components.spans.model.dropout 0.1 --components.spans.model.encoder.dropout 0.1
        --components.spans.model.encoder.depth 3 --corpora.train.silver_ratio 2.0
        --corpora.train.noise.share 0.2 --corpora.train.swap_share 0.15
        --paths.train corpus/generated/${vars.corpus}/train.spacy
        --paths.dev corpus/generated/${vars.corpus}/dev.spacy
        --paths.extra corpus/generated/extra.spacy
        --paths.silver corpus/generated/${vars.corpus}/silver.spacy
        --paths.unlabelled corpus/generated/${vars.corpus}/unlabelled.jsonl
    deps:
      - configs/light.cfg
      - corpus/generated/${vars.corpus}/train.spacy
      - corpus/generated/${vars.corpus}/silver.spacy
    outputs:
      - training/${vars.corpus}_student/model-best

  - name: calibrate-student
    help: Choose the student's temperature and threshold on dev
    script:
      - >-
        python scripts/calibrate.py training/${vars.corpus}_student/model-best
        corpus/generated/${vars.corpus}/dev.spacy training/${vars.corpus}_student/calibrated
        --gpu ${vars.gpu}
    deps:
      - corpus/generated/${vars.corpus}/dev.spacy
      - training/${vars.corpus}_student/model-best
    outputs:
      - training/${vars.corpus}_student/calibrated

  - name: bundle
    help: Replace the bundled pipeline with the student of charters19_plus
    script:
      - >-
        python scripts/finish_pipeline.py training/charters19_plus_student/calibrated
        components/chartula/bundled --name chartula
        --data corpus/credits/charters19_plus.md corpus/credits/distilled.md
        corpus/credits/benchmarks.md
        --tests corpus/generated/charters19_plus/test.spacy --benchmarks "${vars.data}/benchmarks"

  - name: finish-teacher
    help: Add the value rules and a model card to the teacher of charters19_plus, and copy the card to docs/
    script:
      - >-
        python scripts/finish_pipeline.py training/charters19_plus_teacher/calibrated
        training/charters19_plus_teacher/finished --name chartula_transformer
        --data corpus/credits/charters19_plus.md corpus/credits/benchmarks.md
        --tests corpus/generated/charters19_plus/test.spacy --benchmarks "${vars.data}/benchmarks"
      - >-
        python -c "import shutil, sys; shutil.copy(*sys.argv[1:])"
        training/charters19_plus_teacher/finished/README.md docs/transformer-card.md

  - name: benchmark
    help: Time the bundled pipeline and the teacher beside their peers
    script:
      - >-
        python scripts/benchmark.py corpus/generated/${vars.corpus}/test.spacy
        --transformer training/${vars.corpus}_teacher/calibrated

  - name: measure-register
    help: Score the dates of issue and the grouping of places on their benchmarks
    script:
      - python scripts/measure_dates.py "${vars.data}/benchmarks/monasterium-dates.jsonl"
      - python scripts/measure_grouping.py "${vars.data}/benchmarks/koenigsfelden-places.jsonl"

  - name: kovacs-corpus
    help: Make the DocBins for the experiments of Kovács et al. (2026)
    script:
      - >-
        python scripts/kovacs_corpus.py ${vars.paper_corpus} "${vars.data}"
        corpus/generated/kovacs_${vars.paper_corpus} --charter-key "${vars.charter_key}"

  - name: kovacs-runs
    help: Train and run each of that paper's systems, or resume
    script:
      - >-
        python scripts/run_experiments.py configs/experiments/kovacs.yml
        corpus/generated/kovacs_${vars.paper_corpus} training/kovacs_${vars.paper_corpus}_${vars.size}
        --size ${vars.size} --only ${vars.systems} --gpu ${vars.gpu}

  - name: kovacs-tables
    help: Write that paper's tables to metrics/
    script:
      - >-
        python scripts/score_experiments.py configs/experiments/kovacs.yml
        corpus/generated/kovacs_${vars.paper_corpus} training/kovacs_${vars.paper_corpus}_${vars.size}
        metrics/kovacs_${vars.paper_corpus}_${vars.size} --size ${vars.size} --gpu ${vars.gpu}

  - name: torres-corpus
    help: Make the DocBins for the experiments of Torres Aguilar (2022)
    script:
      - >-
        python scripts/torres_corpus.py ${vars.paper_corpus} "${vars.data}"
        corpus/generated/torres_${vars.paper_corpus}

  - name: torres-embeddings
    help: Train the character language models and the subword vectors, or resume
    script:
      - >-
        python scripts/train_embeddings.py "${vars.data}/${vars.unlabelled}" training/embeddings
        --minutes ${vars.embedding_minutes} --character-width ${vars.character_width}
        --vector-epochs ${vars.vector_epochs} --gpu ${vars.gpu}
    deps:
      - ${vars.data}/${vars.unlabelled}
    outputs:
      - training/embeddings/characters.safetensors

  - name: torres-runs
    help: Train and run each of that paper's systems, or resume
    script:
      - >-
        python scripts/run_experiments.py configs/experiments/torres.yml
        corpus/generated/torres_${vars.paper_corpus} training/torres_${vars.paper_corpus}_${vars.size}
        --size ${vars.size} --only ${vars.systems} --gpu ${vars.gpu} --embeddings training/embeddings

  - name: torres-tables
    help: Write that paper's tables to metrics/
    script:
      - >-
        python scripts/score_experiments.py configs/experiments/torres.yml
        corpus/generated/torres_${vars.paper_corpus} training/torres_${vars.paper_corpus}_${vars.size}
        metrics/torres_${vars.paper_corpus}_${vars.size} --size ${vars.size} --gpu ${vars.gpu}
        --embeddings training/embeddings --timed-words 10000

  - name: torres-flair
    help: Train Flair as a peer, in an environment of its own, and time it beside the stacked tagger
    script:
      - >-
        "${vars.flair_python}" scripts/flair_peer.py corpus/generated/torres_${vars.paper_corpus}/sentences
        training/embeddings training/torres_${vars.paper_corpus}_${vars.size}
        --minutes ${vars.embedding_minutes} --vector-epochs ${vars.vector_epochs}

# EarthVQANet on EarthVQA, with the paper's settings (its section 5.1). They are the defaults of
# everything left out here. Point `data` at the folder that holds Train_QA.json.
extends: landcover-paper.yaml
name: earthvqa
terms: CC BY-NC-SA, like its data.
data: ../data/EarthVQA
sources:
  - {path: ., name: EarthVQA, publisher: "RSIDEA, Wuhan University", terms: CC BY-NC-SA}

answers:
  name: EarthVQA
  publisher: RSIDEA, Wuhan University
  terms: CC BY-NC-SA
  schedule:  # After the 15,000 steps of warm-up.
    steps: 40000
    batch_size: 16
    learning_rate: 0.0001
    workers: 4

# EarthVQANet on FloodNet (the paper's section 6.1). Point `data` at a folder with the images, the
# masks and "Training Question.json" anywhere below it.
extends: landcover-paper.yaml
name: floodnet
terms: CC BY-SA, like its data.
data: ../data/FloodNet
classes: [background, flooded building, non-flooded building, flooded road, non-flooded road,
  water, tree, vehicle, pool, grass]
gsd_m: 0.06  # The paper gives none. This makes a photograph 1,000 px wide, like EarthVQA's.
schedule:
  learning_rate: 0.00005
sources:
  - {path: ., name: FloodNet, publisher: BinaLab, terms: CC BY-SA}

answers:
  name: FloodNet
  publisher: BinaLab
  terms: CC BY-SA
  schedule:
    steps: 40000
    batch_size: 16
    learning_rate: 0.00005
    workers: 4

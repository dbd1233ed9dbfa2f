# The forest-loss model that ships in the package.
task: change
name: forest-loss
description: >-
  Forest loss between two RGB or grey satellite images. It learned from made pairs, built out of
  real single dates, and has seen no real pair.
terms: >-
  Research and other non-commercial use only, because part of the training data is.
limits:
  - Trained on made pairs only. The scores on this card are on pairs made from held-out images.
  - >-
    Checked on real pairs without training on them: MODIS of Rondonia, Landsat 7 of Chiapas with
    cloud, and Landsat 8 of the Cold Springs fire. The figures are in docs/figures.md.
  - Its forest is closed, evergreen and darker than the land around it. Leaf fall can read as loss.
  - Dark crops and plantations can be taken for forest, and their harvest for loss.
  - Colours are matched on the ground that did not change, so at least half must be unchanged.
seed: 0
data: ../data
gsd_range_m: [3, 250]

network:
  encoder: tu-mobilenetv4_conv_small.e2400_r224_in1k
  pretrained: true
  decoder: [48, 16, 16, 16]
  sub_pixel: true
  attention: false  # It pools over the whole tile, which shows as seams.
  padding: edge

crop: 128
cross_entropy: 1.5
schedule:
  steps: 6000
  batch_size: 24
  optimiser: muon
  learning_rate: 0.003
  weight_decay: 0.02
  warmup: 0.03
  precision: bf16

single_dates:
  - path: forest/amazon
    forest: [1]
    weight: 78
    publisher: Bragagnolo et al., from Copernicus Sentinel-2
    terms: CC BY
  - path: forest/planet
    weight: 12
    publisher: Planet and SCCON
    terms: those of the Kaggle competition
  - path: landcover/deepglobe
    forest: [3]
    shrink: 8
    weight: 10
    publisher: DeepGlobe 2018
    terms: non-commercial

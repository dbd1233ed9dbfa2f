# The land-cover model that ships in the package.
task: landcover
name: landcover-small
description: Land cover from sub-metre RGB imagery, distilled from a DINOv2 teacher.
terms: >-
  Research and other non-commercial use only, because part of the training data is.
limits:
  - Made for overhead RGB imagery of 1 m a pixel or finer; it accepts up to 2.5 m, less accurately.
  - Playgrounds are not mapped.
  - Buildings that touch are mapped, and counted, as one.
  - Grass, barren ground and background have few exact labels, and no validation score.
seed: 0
data: ../data

classes: [background, building, road, water, barren, forest, agriculture, grass]
scored_classes: [building, road, water, forest, agriculture]
gsd_m: 0.5
gsd_range_m: [0.01, 2.5]

network:
  encoder: mobilenetv4_conv_small.e2400_r224_in1k
  width: 64
  separable: true
  pooling: sliding
  pool_sizes: [1, 2]
  padding: edge
  output_stride: 2

crop: 256
label_stride: 2
balance: 0.4
recolour_water: 0.4
dice: 0.7
augmentation:
  scales: [0.75, 0.85, 1.0, 1.0, 1.15, 1.35]
  rotate: any
  colour: 0.3
  degrade: 0.2
teacher:
  steps: 2000
  weight: 0.6

schedule:
  minutes: 26
  batch_size: 16
  learning_rate: 0.002
  encoder_rate: 0.5
  warmup: 0.03
  precision: bf16

sources:
  - path: landcover/deepglobe
    weight: 20
    publisher: DeepGlobe 2018
    terms: non-commercial
  - path: landcover/deepglobe-forest
    weight: 12
    publisher: cut from DeepGlobe 2018
    terms: non-commercial
  - path: landcover/dubai
    weight: 10
    publisher: Humans in the Loop, MBRSC
    terms: CC0
  - path: landcover/epfl-roads
    weight: 10
    publisher: EPFL
    terms: research
  - path: landcover/flair
    weight: 6
    publisher: IGN
    terms: Etalab 2.0
  - path: landcover/hot-buildings
    weight: 5
    publisher: Humanitarian OpenStreetMap Team, OpenAerialMap
    terms: ODbL, CC BY
  - path: landcover/massachusetts
    weight: 11
    publisher: Mnih, University of Toronto
    terms: research
  - path: landcover/openearthmap
    weight: 8
    publisher: Xia et al.
    terms: those of each image's source
  - path: landcover/whu-buildings
    weight: 15
    publisher: Wuhan University
    terms: research
  # One scene type an image. The classes that each type may hold are model-labelled.
  - path: scenes/train
    name: uc-merced
    weight: 14
    gsd_m: 0.3
    publisher: Yang and Newsam, from USGS imagery
    terms: public domain
    folders:
      agricultural: [agriculture]
      airplane: [background, building, road, grass]
      baseballdiamond: [background, building, road, barren, forest, grass]
      beach: [water, barren]
      buildings: [background, building, road, forest, grass]
      chaparral: [barren, grass]
      denseresidential: [background, building, road, forest, grass]
      forest: [forest]
      freeway: [background, road, barren, forest, grass]
      golfcourse: [barren, forest, grass]
      harbor: [background, water]
      intersection: [background, building, road, forest, grass]
      mediumresidential: [background, building, road, forest, grass]
      mobilehomepark: [background, building, road, forest, grass]
      overpass: [background, road, barren, forest, grass]
      parkinglot: [background, forest]
      river: [water, barren, forest, grass]
      runway: [background, road, barren, grass]
      sparseresidential: [background, building, road, barren, forest, grass]
      storagetanks: [background, building, road, barren, forest, grass]
      tenniscourt: [background, building, road, forest, grass]

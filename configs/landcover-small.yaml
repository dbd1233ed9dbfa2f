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
  - Plantations and dark crops are often mapped as forest, and algae-covered water as land.
  - Grass, barren ground and background have few exact labels, and no dependable score.
  - Its learned answers come from 30 images of each of 21 kinds of place in the United States.
  - A learned yes can be false on other sensors, and a large scene's yes or no is unreliable.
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
  sub_pixel: true

crop: 256
label_stride: 2
balance: 0.4
recolour_water: 0.4
recolour_land: 0.25
tracks: 0.25
gaps: 3
dice: 0.7
augmentation:
  scales: [0.75, 0.85, 1.0, 1.0, 1.15, 1.35]
  rotate: any
  colour: 0.3
  degrade: 0.2
teacher:
  steps: 2000
  weight: 0.6
  mimic: 1.0

schedule:
  steps: 26000
  batch_size: 16
  optimiser: muon
  learning_rate: 0.002
  encoder_rate: 0.5
  warmup: 0.03
  precision: bf16

sources:
  - path: landcover/deepglobe
    weight: 20
    swallows: [building, road]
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
    weight: 20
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

answers:
  path: scenes
  name: uc-merced
  image_px: 160
  absent: [no housing]
  network: {width: 64, heads: 4, blocks: 1, feed_forward: 128, dropout: 0.2}
  augmentation:
    scales: [0.8, 0.9, 1.0, 1.0, 1.0, 1.1, 1.25, 1.6]
    rotate: any
    colour: 0.25
    degrade: 0.15
  schedule:
    steps: 700
    batch_size: 8
    optimiser: muon
    learning_rate: 0.005
    encoder_rate: 0.015
    warmup: 0.05
    precision: bf16
  # The folders are the publisher's labels. The wordings, the folders that are `unsure` because their
  # images often hold the thing too, and which things are `rare`, are model-labelled.
  scenes:
    gsd_m: 0.3
    things:
      - names: [a parking lot, a car park, a carpark, any parking, a parking area]
        folders: [parkinglot]
      - names: [a harbor, a harbour, a marina, a port]
        folders: [harbor]
        rare: true
      - names: [an overpass, a viaduct, a flyover, an overpass or viaduct, a viaduct or overpass]
        folders: [overpass]
      - names: [an intersection, a road intersection, a junction, a road junction, a crossroads]
        folders: [intersection]
      - names: [a runway, an airstrip, a landing strip, an airport runway]
        folders: [runway]
        rare: true
      - names: [an airplane, an aeroplane, a plane, an aircraft]
        folders: [airplane]
        rare: true
      - names: [a golf course, a fairway]
        folders: [golfcourse]
        rare: true
      - names: [a tennis court]
        folders: [tenniscourt]
        rare: true
      - names: [a baseball field, a baseball diamond, a ballpark, a baseball pitch]
        folders: [baseballdiamond]
        rare: true
      - names: [a beach, a sandy beach]
        folders: [beach]
        rare: true
      - names: [a river]
        folders: [river]
      - names: [a freeway, a highway, a motorway, an expressway]
        folders: [freeway]
        unsure: [overpass]
      - names: [a storage tank, a tank farm, a tank]
        folders: [storagetanks]
        rare: true
    questions:
      - wordings:
          - What kind of place is this?
          - What type of place is this?
          - What sort of place is this?
          - What kind of scene is this?
          - What type of scene is this?
          - What sort of scene is this?
          - What kind of area is this?
          - What type of area is this?
          - What sort of area is this?
          - What kind of site is this?
          - What kind of location is this?
          - What is the scene type?
          - What is the scene category?
          - What is this place?
          - What place is this?
          - What does this image show?
          - What am I looking at?
          - What is this area used for?
          - Which kind of place is this?
          - Which type of scene is this?
          - How would you classify this scene?
          - Classify this scene.
        answers:
          agricultural: farmland
          airplane: airport apron
          baseballdiamond: baseball field
          beach: beach
          buildings: large buildings
          chaparral: chaparral
          denseresidential: dense residential
          forest: forest
          freeway: freeway
          golfcourse: golf course
          harbor: harbor
          intersection: intersection
          mediumresidential: medium residential
          mobilehomepark: mobile home park
          overpass: overpass
          parkinglot: parking lot
          river: river
          runway: runway
          sparseresidential: sparse residential
          storagetanks: storage tanks
          tenniscourt: tennis court
      - wordings:
          - How dense is the housing?
          - How dense are the houses?
          - How dense are the homes?
          - How dense is the residential area?
          - How dense is the neighborhood?
          - How dense is the neighbourhood?
          - How densely built is this area?
          - How densely packed are the houses?
          - How crowded is the housing?
          - What is the housing density?
          - What is the residential density?
          - What is the density of the housing?
          - What is the density of the houses?
          - Is the housing dense or sparse?
          - Is the housing sparse or dense?
          - Is the housing dense, medium or sparse?
          - Is the housing sparse, medium or dense?
        answers:
          denseresidential: dense
          mobilehomepark: dense
          mediumresidential: medium
          sparseresidential: sparse
        otherwise: no housing
        unsure: [buildings, intersection, tenniscourt]

# Two georeferenced scenes with PRODES polygons: here one NDVI band of Labrea, Amazonas.
task: change
name: change-prodes
data: ../data/pairs/labrea-ndvi

rgb: false
network:
  encoder: tu-mobilenetv4_conv_small.e2400_r224_in1k
  pretrained: true
  decoder: [32, 16, 16]
  attention: false
  padding: edge
crop: 64
balance: 0.5
cross_entropy: 1.0
augmentation: {scales: [1.0], colour: 0.1}
schedule:
  steps: 400
  learning_rate: 0.003
  warmup: 0.05

sources:
  - before: NDVI_2016-07-30.tif
    after: NDVI_2018-09-06.tif
    labels: PRODES_cropped.shp
    where: YEAR <= 2018  # Later polygons were cleared after the second image.
    block: 38
    publisher: USGS; INPE PRODES
    terms: public domain; CC BY-SA

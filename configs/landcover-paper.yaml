# EarthVQANet's segmentation network with the paper's settings (its section 5.1), which are the
# defaults of everything left out here. Point `data` at a folder with legend.json and
# {train,val}/{images,masks}.
task: landcover
name: landcover-paper
data: ../data/landcover

classes: [background, building, road, water, barren, forest, agriculture, playground]
gsd_m: 0.3
network:
  encoder: convnext_tiny.fb_in1k
crop: 512
schedule:
  steps: 15000
  batch_size: 16
  learning_rate: 0.0001
  workers: 4

sources:
  - path: .

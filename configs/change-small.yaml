# A change model that trains in minutes on a CPU. Point `data` at a folder with
# {train,test}/{A,B,label}.
task: change
name: change-small
data: ../data/change

network:
  encoder: tu-resnet18.a1_in1k
  pretrained: true
  decoder: [48, 32, 16, 16]
  attention: false
crop: 96
balance: 0.25
cross_entropy: 1.0
augmentation: {scales: [0.85, 1.0, 1.0, 1.2], rotate: any, colour: 0.1}
schedule:
  minutes: 3
  batch_size: 24
  learning_rate: 0.002
  warmup: 0.05

sources:
  - path: .

# The change paper's configuration (its section 3.2): 200 epochs of 319 tiles for each of two pairs
# of years. The paper gives no batch size. Point `data` at a folder with {train,test}/{A,B,label}.
task: change
name: change-paper
description: An early-fusion U-Net with a ResNet-34 encoder and attention in its decoder.
data: ../data/change

network:
  encoder: resnet34  # Table 1 also has resnet18, resnet50, vgg11, vgg16 and vgg19.
  pretrained: false
  attention: true
crop: 256
cross_entropy: 0  # Dice alone.
augmentation: {scales: [1.0], flip: false, rotate: none, colour: 0}
schedule:
  steps: 15950
  batch_size: 8
  learning_rate: 0.001
  weight_decay: 0  # Plain Adam,
  decay_power: 0  # at a constant rate.

sources:
  - path: .

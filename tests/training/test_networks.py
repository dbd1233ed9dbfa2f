"""The networks and losses against their definitions."""

import copy
import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from askearth.evaluation.landcover import count_outcomes
from askearth.training.augment import Augmentation, random_view, warp
from askearth.training.networks.depthwise import repeat_edges
from askearth.training.networks.pyramid import PyramidNetwork, PyramidSettings, pool_into_bins
from askearth.training.networks.unet import ChangeNetwork, UNetSettings
from askearth.training.optimiser import orthogonalise
from askearth.training.pixel_loss import partial_label_loss


@pytest.mark.parametrize("size", [(2, 2), (7, 16), (24, 5)])
@pytest.mark.parametrize("bins", [1, 2, 3, 6])
def test_pooling_into_bins_is_adaptive_average_pooling(size, bins):
    features = torch.randn(2, 3, *size)
    assert torch.allclose(
        pool_into_bins(features, bins), functional.adaptive_avg_pool2d(features, bins), atol=1e-6
    )


@pytest.mark.parametrize(
    "encoder",
    ["convnext_atto", "resnet18", "hrnet_w18_small", "swin_tiny_patch4_window7_224", "mit_b0"],
)
def test_the_pyramid_takes_any_timm_encoder(encoder):
    network = PyramidNetwork(PyramidSettings(encoder=encoder, pretrained=False, width=16), 5).eval()
    assert network(torch.zeros(1, 3, 64, 96, dtype=torch.uint8)).shape == (1, 5, 16, 24)


@pytest.mark.parametrize("encoder", ["resnet18", "resnet34", "resnet50", "vgg11", "vgg16", "vgg19"])
def test_the_change_network_takes_the_papers_encoders_and_any_bands(encoder):
    network = ChangeNetwork(UNetSettings(encoder=encoder), 2, bands=5).eval()
    assert network(torch.zeros(1, 10, 64, 64, dtype=torch.uint8)).shape == (1, 2, 64, 64)
    assert any(type(module).__name__ == "SCSEModule" for module in network.modules())


@pytest.mark.parametrize(
    ("kernel", "stride", "side"), [(5, 2, 16), (3, 2, 15), (5, 1, 8), (3, 1, 7)]
)
def test_the_quick_depthwise_gradient_is_the_plain_one(kernel, stride, side):
    plain = torch.nn.Conv2d(8, 8, kernel, stride, kernel // 2, 1, 8, False, "replicate")
    repeat_edges(quick := copy.deepcopy(plain))
    values = torch.randn(2, 8, side, side + 2, requires_grad=True)
    slopes = [
        torch.autograd.grad(m(values).square().sum(), [values, m.weight]) for m in (plain, quick)
    ]
    assert all(torch.allclose(*pair, atol=1e-3) for pair in zip(*slopes, strict=True))


@pytest.mark.parametrize("sub_pixel", [False, True])
def test_a_new_class_starts_as_a_copy_of_an_old_one(sub_pixel):
    settings = PyramidSettings(
        encoder="mobilenetv4_conv_small_050",
        pretrained=False,
        width=16,
        output_stride=2,
        sub_pixel=sub_pixel,
    )
    network, pixels = PyramidNetwork(settings, 3).eval(), torch.randint(256, (1, 3, 64, 64))
    wider = network.with_classes([0, 1, 2, 1]).eval()
    assert torch.allclose(wider(pixels), network(pixels)[:, [0, 1, 2, 1]], atol=1e-5)


def test_muon_evens_out_singular_values():
    matrix = torch.randn(40, 20, generator=torch.Generator().manual_seed(0)) * torch.logspace(
        0, 1.5, 20
    )
    assert (torch.linalg.svdvals(orthogonalise(matrix)) - 1).abs().max() < 0.35


def test_the_loss_by_hand():
    logits = torch.tensor([[0.5, 0.3, 0.2]] * 3).log().T.reshape(1, 3, 1, 3)
    allowed = torch.tensor([[[0b001, 0b110, 0]]])
    assert float(partial_label_loss(logits, allowed)) == pytest.approx(-math.log(0.5))
    dice = partial_label_loss(logits, allowed, 1.0, dice_class=0, cross_entropy=0)
    assert float(dice) == pytest.approx(1 - 2 * 0.5 / (1.0 + 1 + 1))


def test_a_teacher_never_overrules_a_label():
    logits = torch.zeros(1, 3, 1, 1, requires_grad=True)
    hints = torch.tensor([200, 55, 0]).view(1, 3, 1, 1)
    partial_label_loss(logits, torch.tensor([[[0b110]]]), hints=hints).backward()
    assert (-logits.grad).flatten().argsort().tolist() == [0, 2, 1]


def test_a_class_is_scored_only_where_the_label_decides_it():
    confusion = np.array([[0, 8, 2, 0], [0, 1, 30, 50]])
    outcomes = count_outcomes(
        confusion, [["road"], ["water", "forest"]], {1: "road", 2: "water", 3: "forest"}
    )
    assert outcomes.tolist() == [[8, 1, 2], [0, 2, 0], [0, 0, 0]]


def test_image_and_mask_move_together():
    mask = np.kron(np.random.default_rng(0).integers(0, 2, (12, 12)), np.ones((16, 16))).astype(
        np.uint8
    )
    for seed in range(20):
        view = random_view(np.random.default_rng(seed), Augmentation(rotate="any"), mask.shape, 64)
        assert (
            (warp(mask * 255, view, 64) > 127) == warp(mask, view, 64, labels=True)
        ).mean() > 0.96


@pytest.mark.parametrize("decoder", [[16] * 3, [16] * 5])
def test_the_change_network_is_the_librarys_u_net(decoder):
    network = ChangeNetwork(UNetSettings(encoder="resnet18", decoder=decoder), 2, 3).eval()
    pixels = torch.randint(256, (1, 6, 64, 96), generator=torch.Generator().manual_seed(0))
    assert torch.allclose(network(pixels), network.unet(network.normalise(pixels)), atol=1e-5)

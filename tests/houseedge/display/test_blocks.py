from houseedge.display.blocks import wrapped


def test_a_long_name_is_broken_before_its_arguments():
    assert wrapped("fixed-fraction(fraction=1)", 20) == ("fixed-fraction", "(fraction=1)")
    assert wrapped("kelly(scale=0.5)", 20) == ("kelly(scale=0.5)",)

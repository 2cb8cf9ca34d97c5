"""The Regression page in a real browser."""


def test_points_are_added_and_dragged_and_the_curves_follow_a_slider(visit):
    visitor = visit("regression")
    mouse = visitor.page.mouse
    tabs = visitor.control("tab:paths").bounding_box()
    assert tabs["y"] + tabs["height"] <= 768

    def points():
        lines = visitor.control("points").input_value().splitlines()
        return [tuple(map(float, line.split(","))) for line in lines]

    box = visitor.control("points:drag").bounding_box()
    x, y = box["x"] + 0.4 * box["width"], box["y"] + 0.1 * box["height"]
    mouse.click(x, y)
    visitor.settle()
    *before, added = points()
    assert len(before) == 10
    mouse.down()
    mouse.move(x + 60, y + 40, steps=4)
    visitor.release()
    *after, moved = points()
    assert after == before
    assert (moved[0] > added[0], moved[1] < added[1]) == (True, True)

    strength = visitor.number("alpha")
    visitor.grab("prior.sd", 0.5)
    visitor.slide("prior.sd", 0.3)
    visitor.settle()
    curves = visitor.curves
    visitor.slide("prior.sd", 0.2)
    visitor.settle()
    assert visitor.curves != curves
    visitor.release()
    assert visitor.number("alpha") > strength

    visitor.page.reload()
    visitor.arrive()
    assert points() == [*after, moved]

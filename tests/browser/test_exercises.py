import io

import zxingcpp
from PIL import Image


def test_a_class_scans_an_exercise_and_guesses(visit):
    teacher = visit()
    teacher.click("exercise:open")
    teacher.write("exercise.title", "A bent coin")
    teacher.click("exercise.posterior")
    teacher.click("present")
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(teacher.page.screenshot())))
    assert code.text == teacher.page.url

    student = visit(code.text, viewport={"width": 390, "height": 844}, has_touch=True)
    assert "A bent coin" in student.text
    assert "MAP" not in student.text
    student.control("guess:chart").tap()
    student.page.get_by_text("You guessed 0.4").wait_for()
    assert student.shown("map") == "0.667"

# RUN: %{pytest}
"""Browser tests of the HTML report."""

import re

from conftest import SPECIAL_FILE_NAME, copy_results, open_store, read_experiments, run_fire, write_page
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from stores import replicate_results


def get_selected_id(browser):
    return browser.find_by_selector("#detail .command code").text.split()[2]


def test_default_view_ranks_functions(bank, mutants, browser):
    browser.open_page(write_page(bank))
    assert browser.get_texts(".function h2") == [
        "1. Bank::transfer Bank.cpp",
        "2. Bank::find Bank.cpp",
        "3. Bank::instalment Bank.cpp",
    ]
    assert browser.get_texts("#detail mark") == ["to"]
    assert re.fullmatch(r"hit 900: \d+ -> \d+", browser.get_texts(".evidence pre")[0])
    assert browser.get_texts(".evidence .old")[0].startswith("- customer")
    assert "wrong-output" in run_fire(bank, *browser.find_by_selector(".command code").text.split()[1:]).stdout.decode()

    browser.open_page(write_page(mutants))
    names = [heading.split()[1] for heading in browser.get_texts(".function h2")]
    assert (names[0], names[-1]) == ("countWords", "mean") and "divisor" not in names
    assert browser.get_texts("#score") == [re.search(r"Score: (\S+)", run_fire(mutants, "report").stdout.decode())[1]]


def test_outcome_totals_match_by_file_function_and_model(mutants, browser):
    browser.open_page(write_page(mutants))
    browser.click_element("#tab-outcomes")
    for group_key in ["file", "function", "model"]:
        browser.click_element(f"#by-{group_key}")
        browser.click_element("#sort-name")
        names = sorted({experiment[group_key] for experiment in read_experiments(mutants)}, key=str.lower)
        assert browser.get_texts("tbody .name a") == names
        assert browser.get_texts("tbody td:last-child") == [
            str(sum(experiment[group_key] == name for experiment in read_experiments(mutants))) for name in names
        ]
    browser.click_element("tbody a")
    assert len(browser.get_texts("#view .row")) == sum(
        experiment["model"] == names[0] for experiment in read_experiments(mutants)
    )
    browser.back()
    browser.wait_until_rendered()
    assert browser.get_texts("tbody .name a") == names


def test_the_source_marks_every_site(mutants, browser):
    browser.open_page(write_page(mutants), "view=source")
    Select(browser.find_by_selector("#source")).select_by_value("numbers.c")
    browser.wait_until_rendered()
    assert browser.get_texts(".listing code") == (mutants / "numbers.c").read_text().splitlines()
    file_experiments = [experiment for experiment in read_experiments(mutants) if experiment["file"] == "numbers.c"]
    marks = browser.execute_script("""return [...document.querySelectorAll(".mark")].map(
        (mark) => [+mark.closest(".line").firstChild.textContent, mark.ariaLabel.split(" ").at(-1), +mark.textContent.slice(1) || 1])""")
    assert sorted((line, outcome) for line, outcome, count in marks for _ in range(count)) == sorted(
        (experiment["line"], experiment["outcome"]) for experiment in file_experiments
    )
    browser.click_element(".mark:has(.detected)")
    (selected,) = [experiment for experiment in file_experiments if experiment["id"] == get_selected_id(browser)]
    assert selected["outcome"] == "detected" and f"Caught by{selected['test']}" in browser.get_texts(".facts")[0]


def test_diffs_match_fire_show(mutants, browser):
    browser.open_page(write_page(mutants))
    for experiment in read_experiments(mutants):
        browser.execute_async_script("navigate({id: arguments[0]}).then(arguments[1])", experiment["id"])
        diff = run_fire(mutants, "show", "--diff", experiment["id"]).stdout.decode().splitlines()[2:]
        for sign, side in [("-", "old"), ("+", "new")]:
            assert [line.strip() for line in browser.get_texts(f".excerpt .{side} code")] == [
                line[1:].strip() for line in diff if line[0] == sign and line[1:].strip()
            ]


def test_renders_mixed_encodings(mixed_encoding, browser):
    browser.open_page(write_page(mixed_encoding), "view=source&function=more&outcome=masked")
    assert browser.get_texts("#detail .top a") == [f"{SPECIAL_FILE_NAME}:2"]
    assert browser.get_texts("#detail mark") == [">", ">="]
    assert browser.get_texts(".listing .comment") == ["/* caf\\xe9 \\xb1\\x1b \U0001f525 </script> */"]


def test_search_and_filters_select_experiments(mutants, browser):
    browser.open_page(write_page(mutants), "view=experiments")
    browser.press_keys("/RELATIONAL words.c")
    matches = [
        experiment
        for experiment in read_experiments(mutants)
        if (experiment["model"], experiment["file"]) == ("relational", "words.c")
    ]
    assert len(browser.get_texts("#view .row")) == len(matches) > 0
    browser.click_element("#only-masked")
    masked_count = sum(experiment["outcome"] == "masked" for experiment in matches)
    browser.refresh()
    browser.wait_until_rendered()
    assert browser.get_texts("#view .badge") == ["▲masked"] * masked_count
    assert browser.get_texts("#matches") == [f"{masked_count} of {len(read_experiments(mutants))}"]
    Select(browser.find_by_selector("#filter-file")).select_by_value("numbers.c")
    browser.wait_until_rendered()
    assert browser.get_texts("#view") == ["No experiment matches."]
    browser.click_element("#clear")
    assert len(browser.get_texts("#view .row")) == len(read_experiments(mutants))


def test_supports_keyboard_navigation(mutants, browser):
    browser.open_page(write_page(mutants))

    def get_focused_element():
        return browser.switch_to.active_element

    for _ in range(15):
        if get_focused_element().get_attribute("id") != "tab-experiments":
            browser.press_keys(Keys.TAB)
    browser.press_keys(Keys.ENTER)
    assert get_focused_element().get_attribute("aria-current") == "page"
    ids = [experiment["id"] for experiment in read_experiments(mutants)]
    browser.press_keys("jjjk")
    assert get_selected_id(browser) == ids[2]
    browser.press_keys(Keys.TAB + Keys.ENTER)
    assert (get_selected_id(browser), get_focused_element().get_attribute("id")) == (ids[3], "detail")
    browser.press_keys(Keys.ESCAPE)
    assert get_focused_element().get_attribute("aria-current") == "true"


def test_text_has_contrast_in_light_and_dark(bank, mutants, browser):
    # Computes the WCAG contrast ratio of each text node against its effective background.
    contrast_script = r"""
        const parts = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1];
        const behind = (node) => {
          const [r, g, b, alpha] = parts(getComputedStyle(node).backgroundColor);
          return alpha === 1 ? [r, g, b] : behind(node.parentElement).map((under, i) => under * (1 - alpha) + [r, g, b][i] * alpha);
        };
        const light = (rgb) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * ((rgb[i] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
        return [light(behind(document.body)), [...document.querySelectorAll("body :not(script, option, noscript)")].filter((node) => {
          const ratio = light(parts(getComputedStyle(node).color)) / light(behind(node));
          return [...node.childNodes].some((child) => child.data?.trim()) && Math.max(ratio, 1 / ratio) < 4.5;
        }).map((node) => node.outerHTML.slice(0, 80))];"""
    for scheme in ["light", "dark"]:
        browser.set_color_scheme(scheme)
        for directory, fragment in [(bank, ""), (mutants, "view=source")]:
            browser.open_page(write_page(directory), fragment)
            luminance, low_contrast_elements = browser.execute_script(contrast_script)
            assert (luminance > 0.5, low_contrast_elements) == (scheme == "light", [])
    browser.click_element("#theme")
    assert browser.execute_script(contrast_script)[0] > 0.5


def test_narrow_viewport_has_no_horizontal_overflow(bank, browser):
    browser.resize_viewport(400, 800)
    for view in ["next", "outcomes", "source", "experiments"]:
        browser.open_page(write_page(bank), f"view={view}")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 400


def test_large_campaign_renders_lazily(mutants, browser, tmp_path):
    directory = tmp_path / "large"
    replicate_results(mutants / ".fire", directory / ".fire", 5000)
    with open_store(directory) as store:
        store.execute(
            "UPDATE sources SET text = text || replace(hex(zeroblob(20000)), '00', 'int Filler;' || char(10)) WHERE file = 'words.c'"
        )
    last_experiment = read_experiments(directory)[-1]
    for fragment in ["view=next", "view=outcomes&by=function", f"view=source&id={last_experiment['id']}"]:
        browser.open_page(write_page(directory), fragment)
        assert browser.execute_script("return document.querySelectorAll('#view *').length") < 5000
    assert get_selected_id(browser) == last_experiment["id"]
    browser.execute_async_script("""document.querySelector(".listing").scrollTo(0, 1e7);
        const check = () => document.querySelector(".listing").lastChild.firstChild ? arguments[0]() : setTimeout(check, 10);
        check();""")
    assert browser.get_texts(".listing .at")[-1] == str(20000 + len((mutants / "words.c").read_text().splitlines()))
    browser.open_page(write_page(directory), "view=experiments")
    browser.click_element("#view .more")
    assert len(browser.get_texts("#view .row")) == 300


def test_campaign_without_results_shows_unfinished(bank, browser, tmp_path):
    with open_store(copy_results(bank, tmp_path / "empty")) as store:
        store.execute("DELETE FROM verdicts")
    browser.open_page(write_page(tmp_path / "empty"))
    assert "Unfinished: 0 of 11" in browser.find_by_selector("main").text

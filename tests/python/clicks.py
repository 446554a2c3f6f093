"""Reads a picture, and clicks a board."""

import xml.etree.ElementTree as ET

from nimgames._display.svg import MARK
from nimgames._play.impartial import Impartial
from nimgames._play.match import Match


def marked(picture):
    return {
        element.get("data-pick")
        for element in ET.fromstring(picture).iter()
        if MARK in (element.get("fill"), element.get("stroke"))
    }


def clicked(game, position, *names):
    match = Match(Impartial(game, False), position, True)
    for name in names:
        match.click(name)
    return match

"""The watermelon tables of Zhou Zhihua, *Machine Learning*, Tsinghua University Press, 2016."""

from importlib.resources import files

import numpy as np
import pandas as pd

from mlcore.language import LANGUAGES
from mlcore.validation import check_choice

DISCRETE = ["color", "root", "sound", "texture", "navel", "surface"]
CONTINUOUS = ["density", "sugar"]
COLUMNS = {"2.0": DISCRETE, "2.0a": DISCRETE, "3.0": DISCRETE + CONTINUOUS}
COLUMNS |= {"3.0a": CONTINUOUS, "4.0": CONTINUOUS}
MISSING = {
    "color": [1, 5, 13],
    "root": [9, 17],
    "sound": [3, 12],
    "texture": [8, 10],
    "navel": [6, 15],
    "surface": [2, 11],
}
CHINESE_NAMES = {
    "id": "编号",
    **{"color": "色泽", "green": "青绿", "dark": "乌黑", "light": "浅白"},
    **{"root": "根蒂", "curly": "蜷缩", "slightly curly": "稍蜷", "straight": "硬挺"},
    **{"sound": "敲声", "muffled": "浊响", "dull": "沉闷", "crisp": "清脆"},
    **{"texture": "纹理", "clear": "清晰", "slightly blurry": "稍糊", "blurry": "模糊"},
    **{"navel": "脐部", "hollow": "凹陷", "slightly hollow": "稍凹", "flat": "平坦"},
    **{"surface": "触感", "hard": "硬滑", "soft": "软粘"},
    **{"density": "密度", "sugar": "含糖率"},
    **{"ripe": "好瓜", "yes": "是", "no": "否"},
}
"""Each column and value of the melons, under its name in Zhou's book."""


def load_watermelon(version: str = "2.0", language: str = "en") -> tuple[pd.DataFrame, pd.Series]:
    """Load a watermelon table, with the figures of Zhou Zhihua's *Machine Learning* (2016).

    Parameters
    ----------
    version : {"2.0", "2.0a", "3.0", "3.0a", "4.0"}, default="2.0"
        "2.0" is 17 melons with six discrete attributes, and "2.0a" the same with 13 cells
        missing. "3.0" adds density and sugar; "3.0a" is those two alone. "4.0" is density and
        sugar for 30 melons, of which numbers 9 to 21 are labelled "no".
    language : {"en", "zh"}, default="en"
        With "zh", columns, values and labels have their Chinese names, such as 色泽, 青绿 and 是.

    Returns
    -------
    X : DataFrame
        The attributes, indexed by the melon's number, from 1.
    y : Series
        Whether the melon is ripe: "yes" or "no".

    Examples
    --------
    >>> X, y = load_watermelon("3.0a")
    >>> X.loc[1].tolist(), y.loc[1]
    ([0.697, 0.46], 'yes')
    >>> X, y = load_watermelon(language="zh")
    >>> X.loc[1, "色泽"], y.name, y.loc[1]
    ('青绿', '好瓜', '是')
    """
    check_choice("version", version, COLUMNS)
    check_choice("language", language, LANGUAGES)
    with files(__package__).joinpath("watermelon.csv").open(encoding="utf-8") as file:
        table = pd.read_csv(file, index_col="id", nrows=30 if version == "4.0" else 17)
    if version == "4.0":
        table["ripe"] = np.where(table.index.isin(range(9, 22)), "no", "yes")
    if version == "2.0a":
        for column, melons in MISSING.items():
            table.loc[melons, column] = np.nan
    table = table[[*COLUMNS[version], "ripe"]]
    if language == "zh":
        table = table.replace(CHINESE_NAMES).rename(columns=CHINESE_NAMES)
        table = table.rename_axis(CHINESE_NAMES["id"])
    return table.iloc[:, :-1].copy(), table.iloc[:, -1].copy()

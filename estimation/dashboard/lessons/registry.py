"""The lessons, in the order in which they are taught."""

from estimation.dashboard.lessons import die

LESSONS = (die.LESSON,)

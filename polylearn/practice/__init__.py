"""Exercises that explain your mistake, and quizzes. Each lesson has a module of them."""

from polylearn.practice._engine.answers import numbers, same
from polylearn.practice._engine.exercise import Exercise
from polylearn.practice._engine.markup import paragraphs, phrase, styled
from polylearn.practice._engine.quiz import Question, Quiz
from polylearn.practice._engine.symptoms import wrong_form

__all__ = ["Exercise", "Question", "Quiz"]
# Homework compares answers and writes its replies as the exercises do.
__all__ += ["numbers", "paragraphs", "phrase", "same", "styled", "wrong_form"]

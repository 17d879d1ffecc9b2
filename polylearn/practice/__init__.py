"""Exercises that explain your mistake, and quizzes. Each lesson has a module of them."""

from polylearn.practice.exercise import Exercise
from polylearn.practice.quiz import Question, Quiz

__all__ = ["Exercise", "Question", "Quiz"]

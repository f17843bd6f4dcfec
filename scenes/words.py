"""The words in pictures that belong to no one puzzle."""

from puzzlereel.puzzles.phrase import Phrase

LOCALE = Phrase("en", "pt-BR")

MOVE = Phrase("move", "movimento")
MOVES = Phrase("moves", "movimentos")

START = Phrase("Start position", "Posição inicial")
AFTER_MOVE = Phrase("After move {number}", "Após o movimento {number}")
SOLVED = Phrase("Solved in {moves}", "Resolvido em {moves}")
UNSOLVED = Phrase("Not solved after {moves}", "Não resolvido após {moves}")
LAPSE = Phrase(
    "Time-lapse: pale {pieces} move too fast to follow",
    "Acelerado: peças pálidas são rápidas demais para acompanhar",
)
WHOLE_ANIMATION = Phrase("the whole animation", "a animação completa")
FAST_FORWARD = Phrase("Fast forward", "Acelerado")

INTRODUCTION = Phrase("Introduction", "Introdução")
RULES = Phrase("The rules", "As regras")
HOW_MANY = Phrase("How many moves does it take?", "Quantos movimentos são necessários?")
FROM_HERE = Phrase("From this position: {moves}", "A partir desta posição: {moves}")

GATE = Phrase("gate", "saída")
TURNING_SPOT = Phrase("turn here", "gira aqui")

CALL_STACK = Phrase("Call stack", "Pilha de chamadas")
LINE = Phrase("line", "linha")
MORE_CALLS = Phrase("… {count} more", "… mais {count}")
CODE = Phrase("Code", "Código")
MOVE_IN_BASE = Phrase("Move number in base {base}", "Nº do movimento na base {base}")
PROGRESS_IN_BASE = Phrase("Progress in base {base}", "Progresso na base {base}")
GRAY_CODE = Phrase("Keys, as a Gray code", "Chaves, em código de Gray")
TURNS_LEFT = Phrase("Turns left, in binary", "Giros restantes, em binário")
GRAPH = Phrase("Graph of positions", "Grafo de posições")
GRAPH_START = Phrase("start", "início")
GRAPH_GOAL = Phrase("goal", "meta")

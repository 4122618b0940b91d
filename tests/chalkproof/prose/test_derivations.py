"""Slips in short derivations, each beside the right formula and beside words that would explain it."""

import pytest

LAGRANGIAN = r"$$L(w, b) = \frac12 \|w\|^2 - \sum_{i=1}^m a_i [y^{(i)} (w^T x^{(i)} + b) - 1]$$ "
OFFSET = r"For $w, x_n \in \mathbb{R}^D$, $$L = \frac12 w^T w - \sum_{n=1}^N a_n t_n (w^T x_n + w_0)$$ "
PENALTY = r"For $A \in \mathbb{R}^{m \times n}$ take $P(x) = \frac{\rho}{2} \|Ax - b\|^2$. Then "
LAYER = r"For $X \in \mathbb{R}^{n \times d}$ and $W \in \mathbb{R}^{d \times m}$ a layer gives $Y = XW$. So "
DENSE = (
    r"A layer gives $\mathbf{z} = \mathbf{W}^\top \mathbf{x}$. So "
    r"$$\frac{\partial L}{\partial \mathbf{x}} = %s$$"
)
LEAST_SQUARES = (
    r"With $h_\theta(x) = \theta^T x$ and $J(\theta) = "
    r"\frac12 \sum_{i=1}^n (h_\theta(x^{(i)}) - y^{(i)})^2$, "
)
# A text with a gap, what is right there, and a slip.
DERIVATIONS = {
    "the error of an approximation": (
        r"The error of approximating $a$ by $b$ is $$e = (a - b)^2 = a^2 - %s a b + b^2$$",
        "2",
        "",
    ),
    "one for each pair": (
        r"There is one for each pair: $$c = 2 \cdot \frac{k (k - 1)}{2} = k^2 %s k$$",
        "-",
        "+",
    ),
    "entry of a product": (
        r"$$y = \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} \begin{bmatrix} 5 \\ 6 \end{bmatrix} "
        r"= \begin{bmatrix} 17 \\ %s \end{bmatrix}$$",
        "39",
        "32",
    ),
    "negative entry of a square": (
        r"$$B = \begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}^2 "
        r"= \begin{bmatrix} -5 & %s \\ 15 & 10 \end{bmatrix}$$",
        "-10",
        "7",
    ),
    "parameter that had a formula in another section": (
        "## Slopes\n\nTake $$y = x^2.$$\n\n## Partial derivatives\n\n"
        r"For $$f(x, y) = x^2 y$$ we get $$\frac{\partial f}{\partial x} = %s x y$$",
        "2",
        "3",
    ),
    "arithmetic in a condition": (r"When it moves right: $$Q = 0 %s 0.9 \times 90 = 81$$", "+", "-"),
    "number in scientific notation": (r"We convert it: $$165.73 = %s1.6573 \times 10^{2}$$", "", "-"),
    "rule that is also called something": (
        r"Take $$s = 2 w.$$ This is also called the doubling. So $$\frac{d}{dw} s^2 = %s w$$",
        "8",
        "4",
    ),
    "integral that is worked out in a condition": (
        r"For $b > 0$, to find the constant: $$\int_0^\infty e^{-x/b} dx = b \int_0^\infty e^{-u} du = %s$$",
        "b",
        "b^2",
    ),
    "product of two means": (
        r"For random variables $X$ and $Y$, $$c = E[(X - E[X])(Y + E[Y])] = E[XY] - %s E[X] E[Y]$$",
        "",
        "2",
    ),
    "whether that asks something else": (
        r"We track the distance and see whether it shrinks: $$r = (x - t)^2 = x^2 - %s x t + t^2$$",
        "2",
        "3",
    ),
    "deduction in other words": (
        r"The optimum satisfies $$a w - b + c w = 0.$$ From this equation, $$(a + c) w = %s$$",
        "b",
        "-b",
    ),
    "deduction of named equations": (
        r"The optimum satisfies $$a w - b + c w = 0.$$ This gives the normal equations $$(a + c) w = %s$$",
        "b",
        "-b",
    ),
    "number that cancels in a fraction": (
        r"$$\frac{d}{dr} \sqrt{1 + r^2} = \frac{2r}{2\sqrt{1 + r^2}} = \frac{%s}{\sqrt{1 + r^2}}$$",
        "r",
        "2r",
    ),
    "inverse of a fraction that is left as it was": (
        r"For $a, b > 0$, $$v = \left(\frac{a + b}{a b}\right)^{-1} = %s$$",
        r"\frac{a b}{a + b}",
        r"\frac{a + b}{a b}",
    ),
    "power that is shifted with no factor for it": (
        r"For $g \in (0, 1)$, $$G = r_0 + \sum_{t=1}^T g^t r_t = r_0 + %s \sum_{t=1}^T g^{t-1} r_t$$",
        "g",
        "",
    ),
    "lost exponential beside a vector": (
        r"For $x, w \in \mathbb{R}^p$, $$g = y x - \exp(w^\top x) x = (y - %s) x$$",
        r"\exp(w^\top x)",
        r"w^\top x",
    ),
    "softmax of declared scores": (
        r"With $h_j \in \mathbb{R}$, $$\log\frac{e^{h_i}}{\sum_{j=1}^K e^{h_j}} "
        r"= h_i %s \log\sum_{j=1}^K e^{h_j}$$",
        "-",
        "+",
    ),
    "size written with a star": (
        r"For $A \in \mathbb{R}^{m * n}$, $B \in \mathbb{R}^{n \times p}$, $$(A B)^\top = %s$$",
        r"B^\top A^\top",
        r"A^\top B^\top",
    ),
    "edits that only leave a label undefined": (
        r"For $y_i \in \{0, 1\}$ and $p_i \in (0, 1)$, $$\log \prod_{i=1}^N p_i^{y_i} (1 - p_i)^{1 - "
        r"y_i} = \sum_{i=1}^N [y_i \log p_i + (1 - y_i) \log %s]$$",
        "(1 - p_i)",
        "p_i",
    ),
    "terms gathered beside a word for a condition": (
        r"Here is the constraint: $$c x - a x - b x = (c - (a %s b)) x$$",
        "+",
        "-",
    ),
    "coefficient that has to be solved for": (r"$$q = 7 t (1 - t) - 4 t^2 = t (7 - %s t)$$", "11", "3"),
    "lost power of a size": (
        r"For $A \in \mathbb{R}^{n \times n}$, $$q = \det(c I) \det(A) = %s \det(A)$$",
        "c^n",
        "c",
    ),
    "lost power of an index": (r"$$\frac{\partial}{\partial w_k} \sum_{j=0}^M w_j x^j = %s$$", "x^k", "x"),
    "lost root": (
        r"For $k > 1$, $$q = 1 - \frac{\sqrt{k} - 1}{\sqrt{k} + 1} = \frac{2}{%s + 1}$$",
        r"\sqrt{k}",
        "k",
    ),
    "lost exponential": (r"$$\frac{d}{da} (y a x - e^{a x}) = (y - %s) x$$", "e^{a x}", "a x"),
    "lost term of a denominator": (
        r"For $c, w > 0$, $$u = \frac{c v + w g}{c + w} = v + \frac{w}{%s} (g - v)$$",
        "c + w",
        "c",
    ),
    "product for a sum": (r"$$\frac{\partial}{\partial z} ((x + y) z) = %s$$", "x + y", "x y"),
    "logarithm inside a complement": (
        r"For $p \in (0, 1)$, $$\log (p^y (1 - p)^{1 - y}) = y \log p + (1 - y) %s$$",
        r"\log(1 - p)",
        r"(1 - \log p)",
    ),
    "count of terms": (r"$$q = \sum_{s=1}^T \sum_{t=s}^T u_s = \sum_{s=1}^T (T - s %s) u_s$$", "+ 1", ""),
    "factor that is not carried": (r"$$h = 4 (2x + 1)^3 \cdot 2 = %s (2x + 1)^3$$", "8", "4"),
    "trace that is not rotated": (
        r"For $A, B, C \in \mathbb{R}^{n \times n}$, $$q = \operatorname{tr}(CAB) = \operatorname{tr}(%s)$$",
        "BCA",
        "BAC",
    ),
    "ratio that is turned over": (
        r"For $p, q > 0$, $$r = p \log \frac{p}{q} = %s p \log \frac{q}{p}$$",
        "-",
        "",
    ),
    "bracket that is opened for one term": (
        r"For $A, B \in \mathbb{R}^{d \times d}$ and $x, b \in \mathbb{R}^d$, $$y = A (B x + b) = A B x "
        r"+ %s b$$",
        "A",
        "",
    ),
    "lost size before a new bracket": (
        r"For $x \in \mathbb{R}^N$, $$g = \frac{1}{N} (2 a x - 2 a y) = %s a (x - y)$$",
        r"\frac{2}{N}",
        "2",
    ),
    "lost curvature": (r"One step maps it to $$u = x - \eta c x = (1 - \eta %s) x$$", "c", ""),
    "sum of a constant": (
        r"$$\sum_{i=1}^n (y_i - b) = 0.$$ Splitting the sum, this becomes $$\sum_{i=1}^n y_i - %s b = 0$$",
        "n",
        "",
    ),
    "conclusion in the same order": (r"$$2 a w - 2 a y = 0.$$ It follows that $$a w = %s a y$$", "", "-"),
    "and solve for": (
        r"With $a > 0$ start from $$a x + b = 0$$ and solve for $x$: $$x = %s\frac{b}{a}$$",
        "-",
        "",
    ),
    "rearranged bound": (
        r"For $L > 0$, $$g \le f - \frac{1}{2L} G.$$ Rearranging, $$G \le 2L (%s)$$",
        "f - g",
        "g - f",
    ),
    "the required derivative": (
        r"The required derivative is $$\frac{d}{db} (N b^2 - c b) = %s N b - c$$",
        "2",
        "",
    ),
    "and find": (r"We differentiate, and find $\frac{d}{dx} (x \log x) = \log x %s 1$.", "+", "-"),
    "wrong with a probability": (
        r"Each is wrong with probability $e$, so $$v = 3 p (1 - p) + p = %s p - 3 p^2$$",
        "4",
        "2",
    ),
    "naive estimate": (
        r"The naive estimate has $$m = (s + u) - (\frac{s}{n} + u) = \frac{n %s 1}{n} s$$",
        "-",
        "+",
    ),
    "inverse in a solution": (
        r"For invertible $A, B \in \mathbb{R}^{n \times n}$ the solution of it is $$x = (AB)^{-1} c = %s c$$",
        "B^{-1} A^{-1}",
        "A^{-1} B^{-1}",
    ),
    "added and taken away": (r"$$y - m = (y - \hat y) %s (\hat y - m)$$", "+", "-"),
    "first order": (r"To first order, $$u = (1 + a) x + (1 + a) x = %s (1 + a) x$$", "2", "3"),
    "share beside a word for labels": (
        r"For a Bernoulli with $\phi \in [0, 1]$, $$v = \phi (1 - \phi)^2 + (1 - \phi) \phi^2 = %s (1 - "
        r"\phi)$$",
        r"\phi",
        r"\phi^2",
    ),
    "bracket after a sine": (r"$$q = 2 \sin t \cos t - 2 \sin t = 2 \sin t (\cos t %s 1)$$", "-", "+"),
    "sum after a cosine": (
        r"$$\sum_{n=1}^N \cos(a_n - b) = \cos b \sum_{n=1}^N \cos a_n %s \sin b \sum_{n=1}^N \sin a_n$$",
        "+",
        "-",
    ),
    "I as a count": (r"$$\frac{d}{db} \sum_{i=1}^I e^{-b c_i} = %s\sum_{i=1}^I c_i e^{-b c_i}$$", "-", ""),
    "indices on the wrong levels": (
        r"For $w, x^{(i)} \in \mathbb{R}^n$, $$\frac{\partial}{\partial w_j} \sum_{i=1}^m w^T x^{(i)} = "
        r"\sum_{i=1}^m %s$$",
        "x^{(i)}_j",
        "x^{(j)}_i",
    ),
    "definition solved for a name": (r"$$v = s - m^2.$$ Rearranging, $$s = v %s m^2$$", "+", "-"),
    "so that": (r"For $c > 0$, $$u = e^{-c x},$$ so that $$x = %s\frac{1}{c} \log u$$", "-", ""),
    "fixed point": (r"For $h \in (0, 1)$, $$s = r + h s.$$ Hence $$s = \frac{r}{1 %s h}$$", "-", "+"),
    "reason after a condition": (
        r"Take $s = (1 - z) h + z c$. It moves if they do, since $\frac{\partial s}{\partial z} = %s$.",
        "c - h",
        "h - c",
    ),
    "adding up": (r"When we add up the gains, $$\sum_{t=0}^{K-1} (D_t - D_{t+1}) = D_0 %s D_K$$", "-", "+"),
    "display after where": (
        r"We minimise $Q(m) = (m - a)^2$, where $$\frac{dQ}{dm} = %s (m - a)$$",
        "2",
        "3",
    ),
    "name just defined": (r"One step gives $u = x - a (x - c)$. $$u - c = (1 %s a)(x - c)$$", "-", "+"),
    "label with an upper index": (
        LAGRANGIAN + r"So $$\frac{\partial}{\partial b} L(w, b) = -\sum_{i=1}^m %s a_i$$",
        "y^{(i)}",
        "",
    ),
    "offset": (OFFSET + r"So $$\frac{\partial L}{\partial w_0} = -\sum_{n=1}^N %s a_n$$", "t_n", ""),
    "factor of the equation before": (r"$$v - g p v = r.$$ Hence $$(1 - %s p) v = r$$", "g", ""),
    "weight in a later sum": (
        r"With shares $r_n$, $$\sum_{n=1}^N r_n (x_n - m) = \sum_{n=1}^N %s x_n - m \sum_{n=1}^N r_n$$",
        "r_n",
        "",
    ),
    "objective called P": (PENALTY + r"$$\nabla_x P = %s A^\top (Ax - b)$$", r"\rho", ""),
    "objective called P, at its argument": (PENALTY + r"$$\nabla P(x) = %s A^\top (Ax - b)$$", r"\rho", ""),
    "error called e": (
        r"With $e = w x - y$ and $L = (w x - y)^2 / 2$, $$\frac{\partial L}{\partial w} = %s e x$$",
        "",
        "-",
    ),
    "last number": (r"$$q = (5 - s)(2 - s) - 4 = s^2 - 7 s + %s$$", "6", "14"),
    "half power": (r"For $v > 0$, $$\frac{d}{dv} v^{-1/2} = -\frac12 v^{-%s/2}$$", "3", "1"),
    "shifted divisor": (
        r"For $n > 0$, $$q = \frac{n Q + R}{n + 1} = Q + \frac{1}{%s} (R - Q)$$",
        "n + 1",
        "n",
    ),
    "numbered name": (r"$$q = b (b g_1 + g_2) + g_3 = b^2 g_1 + b g_%s + g_3$$", "2", "1"),
    "square after a harmless shift": (
        r"The shift does not affect it: $$\operatorname{Var}(aX + b) = %s \operatorname{Var}(X)$$",
        "a^2",
        "a",
    ),
    "adjective after precision": (
        r"The precision $S \in \mathbb{R}^{d \times d}$ is symmetric. Expanding, "
        r"$$(x - m)^T S (x - m) = x^T S x - 2 m^T %s x + m^T S m$$",
        "S",
        "",
    ),
    "denoted matrix": (
        r"Denote by $W \in \mathbb{R}^{n \times n}$ the diagonal matrix of weights. Then "
        r"$$\nabla_b \, (X b)^T W (X b) = 2 X^T %s X b$$",
        "W",
        "",
    ),
    "bounded delta": (r"For $\delta > 0$, $$q = a x + \delta x = x a %s \delta x$$", "+", "-"),
    "logarithm of the count": (
        r"For positive $p_1, \dots, p_K$, "
        r"$$q = \sum_{k=1}^K p_k \log (K p_k) = \sum_{k=1}^K p_k \log p_k %s \log K \sum_{k=1}^K p_k$$",
        "+",
        "-",
    ),
    "long step after an assumption in words": (
        r"Assume that the runs are long. So $$\mathbb{E}(X + Y) = \mathbb{E}(X) + %s \mathbb{E}(Y)$$",
        "",
        "2",
    ),
    "inline expansion": (r"We expand $(a + c)^2 = a^2 + 2 c a + %s$, as before.", "c^2", "c"),
    "type in a heading": ("## Steps $h > 0$\n\n" r"$$q = \sqrt{h^2} + h = %s h$$", "2", "3"),
    "derivative in a condition": (
        r"Take $f(x) = a x^2 + b x$. The condition involves $$\frac{df}{dx} = %s a x + b$$",
        "2",
        "3",
    ),
    "direction": (r"For $u > 0$, $$q = \ln u %s u - 1$$", r"\le", r"\ge"),
    "squared function": (r"$$\frac{d}{dh} \tanh h = 1 - \tanh%s h$$", "^2", ""),
    "outer factor": (
        r"$$\frac{\partial \det(\mathbf{X})}{\partial \mathbf{X}} = %s \mathbf{X}^{-\top}$$",
        r"\det(\mathbf{X})",
        "",
    ),
    "inner factor": (
        r"With $R = \frac12 \sum_{i=1}^N (\sum_{k=1}^p x_{ik} b_k)^2$, "
        r"$$\frac{\partial R}{\partial b_j} = \sum_{i=1}^N (\sum_{k=1}^p x_{ik} b_k) %s$$",
        "x_{ij}",
        "",
    ),
    "sum from 0": (r"$$\frac{\partial}{\partial c_j} \sum_{i=0}^d c_i x_i = %s x_j$$", "", "2"),
    "entry of an example": (
        LEAST_SQUARES
        + r"$$\frac{\partial J}{\partial \theta_j} = \sum_{i=1}^n (h_\theta(x^{(i)}) %s y^{(i)}) x_j^{(i)}$$",
        "-",
        "+",
    ),
    "rare index": (r"With $J = \sum_{c=1}^C y_c z_c$, $$\frac{\partial J}{\partial z_c} = %s y_c$$", "", "-"),
    "last layer": (
        r"With $C = \sum_j (a^L_j - y_j)^2$, $$\frac{\partial C}{\partial a^L_j} = %s (a^L_j - y_j)$$",
        "2",
        "3",
    ),
    "loss of one example": (
        r"With $L = (b - y_i)^2$, $$\frac{\partial L}{\partial b} = 2 (b %s y_i)$$",
        "-",
        "+",
    ),
    "family in n": (
        (
            r"With $a_n = c x_n$ and $F = \sum_{n=1}^N a_n^2$, "
            r"$$\frac{\partial F}{\partial c} = %s \sum_{n=1}^N a_n x_n$$"
        ),
        "2",
        "",
    ),
    "entry of a defined vector": (
        r"With $\mathbf{z} = 2 \mathbf{x}$, $$\frac{\partial z_i^2}{\partial x_i} = %s z_i$$",
        "4",
        "2",
    ),
    "sigmoid in words": (
        r"For the logistic function $\sigma$, $$\frac{d}{dz} \log \sigma(z) = 1 %s \sigma(z)$$",
        "-",
        "+",
    ),
    "lvert as the bar of a condition": (
        r"$$q = \log (p(x \lvert y)^2) = %s \log p(x \lvert y)$$",
        "2",
        "3",
    ),
    "sums over one letter": (
        r"For $t_j \in (0,1)$, $$q = \sum_j (x_j + 1) t_j = \sum_j x_j t_j %s \sum_j t_j$$",
        "+",
        "-",
    ),
    "actions as indices": (
        (
            r"With $p_a = \frac{e^{c f_a}}{\sum_b e^{c f_b}}$, "
            r"$$\frac{d}{dc} \log p_a = f_a %s \sum_b p_b f_b$$"
        ),
        "-",
        "+",
    ),
    "first term of a sum": (r"$$\sum_{k=t}^T g^{k-t} r_k = r_t + %s \sum_{k=t+1}^T g^{k-t-1} r_k$$", "g", ""),
    "logarithm before a sum": (
        (
            r"$$q = \sum_{i=1}^n (x_i \log c - c) "
            r"= \log c \sum_{i=1}^n x_i - %s c$$"
        ),
        "n",
        "",
    ),
    "policy gradient": (
        (
            r"$$q = R(a) \nabla_\theta \pi_\theta(a) = "
            r"%s\pi_\theta(a) \nabla_\theta \log \pi_\theta(a) R(a)$$"
        ),
        "",
        "-",
    ),
    "label that is the defined name": (r"With $Q = 2 W_Q$, expanding gives $$Q + Q = %s W_Q$$", "4", "2"),
    "plus as a class": (r"$$P(w \mid +) = \frac{3 + 1}{12 + 8} = \frac{%s}{20}$$", "4", "3"),
    "type after a definition": (
        LAYER
        + (
            r"with $G = \partial L / \partial Y \in \mathbb{R}^{n \times m}$, "
            r"$$\frac{\partial L}{\partial W} = X%s G$$"
        ),
        "^T",
        "",
    ),
    "display that goes on from an inline formula": (
        "$$p = a + 1$$\n\nSo $2 (a + 1)$\n\n$$= 2 a + %s$$",
        "2",
        "1",
    ),
    "matrix of decimals": (
        r"$$q = %s \begin{bmatrix} 0.25 \\ 1.5 \end{bmatrix} = \begin{bmatrix} 0.5 \\ 3 \end{bmatrix}$$",
        "2",
        "3",
    ),
    "display after a factor in words": (
        "$$p = w (a + 1) - a - 1$$\n\nFactoring out $a + 1$:\n\n$$= (w %s 1)(a + 1)$$",
        "-",
        "+",
    ),
    "bare name": (r"With $RSS = (y - b)^2$, $$\frac{\partial RSS}{\partial b} = %s2 (y - b)$$", "-", ""),
    "bare functions": (r"$$q = Var[aX + b] = %s Var[X]$$", "a^2", "a^3"),
    "defined logarithm": (
        r"With $\log p(D \mid c) = a \log c$, $$\frac{d}{dc} \log p(D \mid c) = %s\frac{a}{c}$$",
        "",
        "-",
    ),
    "parameter in a subscript": (
        r"$$\nabla_\theta (f_\theta(x) - y)^2 = %s (f_\theta(x) - y) \nabla_\theta f_\theta(x)$$",
        "2",
        "3",
    ),
    "backpropagation": (
        r"With $z = wx + b$, $$\frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} %s$$",
        "x",
        "w",
    ),
    "backpropagation with matrices": (
        LAYER + r"$$\frac{\partial L}{\partial W} = X%s \frac{\partial L}{\partial Y}$$",
        "^T",
        "",
    ),
    "backpropagation with a name": (
        r"With $a = \tanh z$ and $\delta = \nabla_a L$, $$\nabla_z L = \delta (1 %s a^2)$$",
        "-",
        "+",
    ),
    "backpropagation through a batch": (
        (
            r"With $y_i = c x_i$, $$\frac{\partial L}{\partial c} "
            r"= %s\sum_{i=1}^m \frac{\partial L}{\partial y_i} x_i$$"
        ),
        "",
        "-",
    ),
    "diagonal of a product": (
        r"For $U, V \in \mathbb{R}^{n \times n}$, add up the diagonal of $UV$: "
        r"$$\sum_i (UV)_{ii} = \sum_{i,j} U_{ij} V_{%s}$$",
        "ji",
        "ij",
    ),
    "varied weight": (
        r"For $q_k > 0$, $$\frac{\partial}{\partial q_j} \sum_{k=1}^K q_k \log q_k = \log q_j %s$$",
        "+ 1",
        "",
    ),
    "sized identities": (
        r"For $U \in \mathbb{R}^{n \times m}$, $$U (U^T U + c I_m) = (U U^T %s c I_n) U$$",
        "+",
        "-",
    ),
    "inverse of a product": (
        r"For an invertible factor $R \in \mathbb{R}^{n \times n}$, $$u^T (R^T R)^{-1} u = u^T %s u$$",
        "R^{-1} R^{-T}",
        "R^{-T} R^{-1}",
    ),
    "inverse transpose": (r"$$q = (U V)^{-T} = %s$$", "U^{-T} V^{-T}", "V^{-T} U^{-T}"),
    "pi as a share": (
        r"For $\pi \in (0, 1)$ and $c > 0$, "
        r"$$\frac{d}{d\pi} \log(\pi c + 1 - \pi) = \frac{c %s 1}{\pi c + 1 - \pi}$$",
        "-",
        "+",
    ),
    "rescaling as a subject": (
        r"Rescaling $X$ by $c$ changes the spread: $$q = Var(c X) = c%s Var(X)$$",
        "^2",
        "",
    ),
    "positive determinant": (
        r"For $U \in \mathbb{R}^{n \times n}$ with positive determinant, "
        r"$$\nabla_U \log \det U = %s U^{-T}$$",
        "",
        "-",
    ),
    "mean as a sum": (
        r"$$\sum_u q(u) \log \frac{q(u)}{p(u)} = \mathbb{E}_{u \sim q}[\log q(u) %s \log p(u)]$$",
        "-",
        "+",
    ),
    "mean of a named variable": (r"$$q = E[c Y - 1] = \sum_y (c y %s 1) P(Y = y)$$", "-", "+"),
    "sum over a pair": (r"$$q = \sum_{u,v} p(u, v) \log p(u) = %s\sum_u p(u) \log p(u)$$", "", "-"),
    "angle brackets typed as signs": (r"$$q = \|u - v\|^2 = <u, u> %s 2<u, v> + <v, v>$$", "-", "+"),
    "optimum with a low star": (r"$$\|x_{k+1} - x_k\|^2 = \|(x_{k+1} - x_*) %s (x_k - x_*)\|^2$$", "-", "+"),
    "squared matrix beside I": (r"$$q = U U^T - \eta U D^2 U^T = U (I %s \eta D^2) U^T$$", "-", "+"),
    "entrywise slope": (
        r"With $\mathbf{h} = g(\mathbf{u})$, $$\frac{\partial L}{\partial \mathbf{u}} = "
        r"%s\frac{\partial L}{\partial \mathbf{h}} \odot g'(\mathbf{u})$$",
        "",
        "-",
    ),
    "minus as a label": (
        r"$$q = \mathbf{w}^T (\mathbf{x}^+ - \mathbf{x}^-) = "
        r"\mathbf{w}^T \mathbf{x}^+ %s \mathbf{w}^T \mathbf{x}^-$$",
        "-",
        "+",
    ),
    "index among dots": (r"$$q = c_1 u_1 + c_2 u_%s + \dots + c_n u_n = \sum_{i=1}^n c_i u_i$$", "2", "1"),
    "sign among dots": (r"$$\sum_{i=1}^n c_i u_i = c_1 u_1 + c_2 u_2 + \dots %s c_n u_n$$", "+", "-"),
    "transpose of a labelled vector": (
        r"$$q = (\mathbf{w}^T \mathbf{H} \mathbf{w}_0)^T = \mathbf{w}_0%s \mathbf{H}^T \mathbf{w}$$",
        "^T",
        "",
    ),
    "square of a difference": (r"For labels $y$, $$q = y^2 - 2 y m + m^2 = (y - m)%s$$", "^2", ""),
    "first term of a series": (
        r"For $c \in (0, 1)$, $$q = c \sum_{k=%s}^\infty c^{k-1} = \frac{c}{1 - c}$$",
        "1",
        "0",
    ),
    "step size that is lost": (r"$$q = u^T (w + \eta x) = w^T u + %s x^T u$$", r"\eta", ""),
    "purpose": (
        r"To find the optimum we differentiate: $$\nabla_v (v^T v - c a^T v) = %s v - c a$$",
        "2",
        "",
    ),
    "condition that is worked out": (
        r"Under the constraint, $$\frac{\partial}{\partial u} (u^2 + c (u + v)) = 2 u %s c$$",
        "+",
        "-",
    ),
    "expansion after a condition": (
        r"Before imposing anything, $$\|u - v\|^2 = \|u\|^2 - %s u^T v + \|v\|^2$$",
        "2",
        "3",
    ),
    "collected update": (r"$$v = r + c M v.$$ Collecting terms, we get $$(1 - %s M) v = r$$", "c", ""),
    "complement of a share": (
        r"For $b \in (0, 1)$, $$v = b v - g.$$ Solving for $v$, $$v = -\frac{g}{%s}$$",
        "1 - b",
        "b",
    ),
    "scale that stays elsewhere": (
        r"For $c > 0$, $$q = \log e^{u/c} - \log(1 + e^{u/c}) = %s - \log(1 + e^{u/c})$$",
        "u/c",
        "u",
    ),
    "lost label": (r"For $y \in \{-1, 1\}$, $$q = y a + y^2 b = y a + %s b$$", "", "y"),
    "lost half": (r"$$q = 2 \pi \cdot \frac12 = %s \pi$$", "", "2"),
    "exchanged names": (
        r"For $a, b > 0$, $$q = \frac{1 / b}{(1 + c^2) / a} = \frac{%s (1 + c^2)}$$",
        "a}{b",
        "b}{a",
    ),
    "factor on another term": (r"$$q = n (a + b) - (n - 1) b = %s$$", "n a + b", "a + n b"),
    "square for a product": (r"$$q = a (1 - b) + 1 - a = 1 - %s$$", "a b", "a^2"),
    "double for a square": (
        r"For $R \in \mathbb{R}^{n \times n}$, $$q = \det(R^T R) = %s$$",
        r"\det(R)^2",
        r"2 \det(R)",
    ),
    "square of a sum below the bar": (
        r"$$\frac{\partial}{\partial u_k} \frac{1}{\sum_{j=1}^K e^{u_j}} = -\frac{e^{u_k}}{%s}$$",
        r"(\sum_{j=1}^K e^{u_j})^2",
        r"\sum_{j=1}^K e^{u_j}",
    ),
    "lost reciprocal": (
        r"For $p \in (0, 1)$, $$q = \frac1p + \frac{1}{1 - p} = %s$$",
        r"\frac{1}{p (1 - p)}",
        "p (1 - p)",
    ),
    "bracket around a first factor": (
        r"$$\frac{d}{du} \frac12 (e^u - y)^2 = %s e^u$$",
        "(e^u - y)",
        "e^u - y",
    ),
    "miscalculated factor": (
        r"With $f(u) = 8 u^2 + 3 u v$, $$\frac{\partial f}{\partial u} = %s u + 3 v$$",
        "16",
        "6",
    ),
    "direction in a chain": (
        r"Despite the noise, $$(a + b)^2 = a^2 + 2 a b + b^2 %s 2 a^2 + 2 b^2$$",
        r"\le",
        r"\ge",
    ),
    "bound that is solved": (
        r"With $k, c, R > 0$, $$k c \le \sqrt{k} R.$$ It follows that $$k \le %s$$",
        r"\frac{R^2}{c^2}",
        r"\frac{c^2}{R^2}",
    ),
    "value in fewer names": (
        r"For $S, a, b > 0$ the ratio becomes $$\frac{a S / b}{(1 + a) S} = \frac{a}{%s (1 + a)}$$",
        "b",
        "2 b",
    ),
    "covariance that explains nothing": (
        r"With a symmetric covariance $C \in \mathbb{R}^{n \times n}$ and $w, m \in \mathbb{R}^n$, "
        r"$$\nabla_w (w^T C w - m^T w) = 2 C w - %s$$",
        "m",
        "w",
    ),
    "size for another": (
        r"For $X \in \mathbb{R}^{n \times p}$ of full column rank, "
        r"$$q = \operatorname{tr}((X^T X)^{-1} X^T X) = %s$$",
        "p",
        "n",
    ),
    "mean of n": (r"$$\sum_{i=1}^n (X_i - \bar{X}_n)^2 = \sum_{i=1}^n X_i^2 - n \bar{X}_n%s$$", "^2", ""),
    "start of a diffusion": (
        r"For $c_t \in (0, 1)$, $$x_t = \sqrt{c_t} x_0 + u.$$ Rearranging gives $$x_0 = \frac{x_t - u}{%s}$$",
        r"\sqrt{c_t}",
        "c_t",
    ),
    "factor after a cosine": (r"$$q = \cos\phi \, (\cos\phi \, u) + \sin^2\phi \, u + u = %s u$$", "2", "3"),
    "independent, with nouns": (
        r"For a weight $W$ and an input $X$ that are independent random variables, $$E[2 W X] = %s "
        r"E[W] E[X]$$",
        "2",
        "3",
    ),
    "inline form": (r"Then $x^T (M + N) x = x^T M x %s x^T N x$.", "+", "-"),
    "usual formula given before": (
        r"For $x > 0$, $$\tanh(x) = \frac{1 - e^{-2x}}{1 + e^{-2x}}.$$ Its slope is "
        r"$$\frac{d}{dx} \tanh(x) = 1 - %s \tanh^2(x)$$",
        "",
        "2",
    ),
    "transpose with no definition": (r"$$q = (u + v)^\T (u + v) = u^\T u + %s v^\T u + v^\T v$$", "2", "3"),
    "with derivative": (
        r"The energy is $$H(v) = \frac12 m v^2$$ with derivative $$\frac{dH}{dv} = %s m v$$",
        "",
        "2",
    ),
    "arithmetic after a condition": (
        r"If we count them, $$2 \sum_{k=0}^1 \binom{3}{k} = 2 (1 + 3) = %s$$",
        "8",
        "9",
    ),
    "reason with a defined name": (
        r"$$s_j = 2 u_j - 1.$$ Little changes, because $$\sum_j w_j s_j = 2 \sum_j w_j u_j %s \sum_j w_j$$",
        "-",
        "+",
    ),
    "first member": (
        r"With $w = \sum_{i=1}^P c_i u_i$, $$q = 2 w = %s c_1 u_1 + 2 \sum_{i=2}^P c_i u_i$$",
        "2",
        "3",
    ),
    "square outside a sum": (
        r"$$q = \sum_k u_k (1 - u_k) = \sum_k u_k - %s$$",
        r"(\sum_k u_k^2)",
        r"(\sum_k u_k)^2",
    ),
    "power inside a bracket": (r"$$q = \frac{K - K (1 - c)^3}{K} = 1 - %s$$", "(1 - c)^3", "(1 - c^3)"),
    "error function": (r"Here erf is the error function, and $$q = a (b + c) = a b %s a c$$", "+", "-"),
    "value that is reused": (
        r"$$s(z) = e^{2z}.$$ Its slope reuses the forward value: $$s'(z) = 2 e^{2z} = %s s(z)$$",
        "2",
        "3",
    ),
    "lost discount": (r"$$q = v + a (r + \gamma u - v) = (1 - a) v + a (r + %s u)$$", r"\gamma", ""),
    "name for its slope": (r"$$\frac{d}{dx} (x + v e^x) = %s + v e^x$$", "1", "x"),
    "calculation that goes on": (r"$$\|w\|_1 = |-3| + |5|$$ $$\|w\|_1 = 3 + 5 = %s$$", "8", "9"),
    "product that ends before a sum": (
        r"$$q = \prod_{i=1}^n u_i \exp(-\sum_{i=1}^n u_i) = (\prod_{i=1}^n u_i) e^{%s\sum_{i=1}^n u_i}$$",
        "-",
        "",
    ),
}
EXPLAINED = {
    "an optimiser in mathop": (r"$$u = \mathop{argmax}_t 2 f(t) - 2 g(t) = \mathop{argmax}_t f(t) - g(t)$$"),
    "a first iterate": r"$$q^{t+1} = q^t Q = q^1 Q^t$$",
    "a repair that leaves a sum no index": (
        r"With $$m = \max_u f(u)$$ we get $$g'(m) = 0 \to m = \frac{1}{N} \sum_{i=1}^N x_i$$"
    ),
    "twice as once": r"Twice is the same as once: $$\text{tr}(H K H H) = \text{tr}(K H)$$",
    "means subtracted": r"We subtracted the means. So $$v = \sum_i (x_i - \bar x)^2 = \sum_i x_i^2$$",
    "another at each place": (
        r"Each $e_k$ is a different one at each appearance: $$\frac{1 + e_1}{1 + e_1} = 1 + e_2$$"
    ),
    "objective that is given anew in words": (
        "## Models\n\n"
        r"Take $$f(x) = \frac12 a x^2.$$"
        "\n\n## Components\n\n"
        r"Here the objective is the variance along $x$. Its slope is $$f'(x) = 2 a x$$"
    ),
    "local gradient of a node": (
        r"Forward, $$S = a + b, \qquad p = \frac{a}{S}.$$ At the division, "
        r"$$\frac{\partial p}{\partial a} = \frac{1}{S}$$"
    ),
    "two names that are held fixed": (
        r"With $m = e^{b}$ and $z = b + \frac{y - m}{m}$ the criterion is $S = \frac12 m (z - b)^2$, and "
        r"$$\frac{\partial S}{\partial b} = -m (z - b)$$"
    ),
    "what would have to hold": r"Independence would mean $$\frac16 = \frac12 \cdot \frac12.$$",
    "arithmetic that is absurd": r"The condition reads $$2 (1 - 2) + 0 = 0,$$ which is absurd.",
    "binary numerals": r"All numerals here are binary. We line up the points. Carrying, $$1.1 + 1.1 = 11.0$$",
    "loss without its half": (
        r"We use $$L = \frac12 (wx - y)^2.$$ The library does not include the half. There you get "
        r"$$\frac{\partial L}{\partial w} = 2 (wx - y) x$$"
    ),
    "label that a gradient leaves alone": (
        r"The label is $$t = w x + \frac{c - w x}{p}.$$ The loss is $$L = \frac12 (w x - t)^2.$$ "
        r"Differentiating, $$\frac{\partial L}{\partial w} = (w x - t) x$$"
    ),
    "partial derivative beside a curve": (
        r"On the curve $$y = x^2$$ we study $$f(x, y) = x^2 y.$$ "
        r"Then $$\frac{\partial f}{\partial x} = 2xy + 0 = 2xy$$"
    ),
    "slope that was estimated": (
        r"For $f(x) = x^3 - x - 1$ the secant gives $$f'(1) \approx 6.$$ "
        r"So $$z = 1 - \frac{f(1)}{f'(1)} = 1 - \frac{1^3 - 1 - 1}{6}$$"
    ),
    "arithmetic of bits": r"We need $$a + b + c = 0.$$ Addition is exclusive or. Solving, $$c = a + b.$$",
    "function with the letter of a constant": r"A sure event is no surprise. Thus $$I(1) = 0$$",
    "centred data": r"We centre the inputs. So $$S = \sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2$$",
    "leading term of a count": r"The cost is $$C = \frac{n(n-1)}{2} = \frac{n^2}{2}$$",
    "swallowed factor": r"$$\frac{d}{dw} c (wx - y)^2 = c (wx - y) x,$$ where $c$ has swallowed the two.",
    "value that goes back to one": r"Now $s$ goes back to one: $$\frac{d}{dz} e^{z/s} = e^{z/s}$$",
    "misprint that is quoted": r"$$\frac{d}{dz} (z - a)^2 = 2(z + a).$$ The plus should have been a minus.",
    "planted slip": r"This page was sabotaged. Find out how. $$\frac{d}{dw} (wx - y)^2 = (wx - y) x$$",
    "other convention": (
        r"Some define $$r = y - wx.$$ Others differ, and in their notation "
        r"$$\frac{\partial}{\partial w} \frac12 (wx - y)^2 = r x.$$"
    ),
    "edit that repeats the equation before": (
        r"On the right, $$e^{-|x - m|} = e^{m - x},$$ and on the left this becomes "
        r"$$e^{-|x - m|} = e^{x - m}$$"
    ),
    "gradient at a point": r"The circle is $h(x,y) = x^2 + y^2 - 1 = 0$. On its right, $\nabla h = (2, 0)$.",
    "starred solution": r"$$5 - m = 4 \implies m^* = 1$$",
    "T as a function and a transpose": (
        r"With $T(y) = y$, $a(c) = e^c$ and $c = \log r$, $$q = \exp(y \log r - r) = \exp(c^T T(y) - a(c))$$"
    ),
    "prior after a product": (
        r"$$q = \log \prod_{j=1}^m p(x_j \mid y) p(y) = \sum_{j=1}^m \log p(x_j \mid y) + \log p(y)$$"
    ),
    "gradient reversal": (
        r"A reversal has $y = x$, but "
        r"$$\frac{\partial L}{\partial x} = -\frac{\partial L}{\partial y}$$"
    ),
    "contradiction": r"For $a > 0$ and $b > 0$ we would get $$(a + b)^2 \le a^2 + b^2,$$ which is absurd.",
    "first step": r"It repeats $$w = w - h g.$$ From the origin we get $$w = -h g$$",
    "name of an earlier section": "Take $Y = X - E[X]$.\n\n## Sums\n\n$$Var(X + Y) = Var(X) + Var(Y)$$",
    "repair that leaves 0 = 0": r"So $$x = y.$$ With $f = 0$, $$q = |x - z| + |z - y| = f + f$$",
    "repair with 0 as a term": r"$$q = \frac{a}{t} = \frac{1 - a}{1 - t}$$",
    "two repairs of what is given": r"With no offset, $$q = E[(X - E[X])(X - E[X])] = E[X X]$$",
    "negative base with no brackets": r"$$q = 6 \times -2^2 = 24$$",
    "matrix called I": (
        r"With $I = [a, b] \in \mathbb{R}^{N \times K}$ and $P \in \mathbb{R}^{N \times K}$, $$G = I - P$$"
    ),
    "rounded matrix": (
        r"$$q = \frac13 \begin{bmatrix} 1 \\ 2 \end{bmatrix} "
        r"= \begin{bmatrix} 0.33 \\ 0.67 \end{bmatrix}$$"
    ),
    "sum over the others": r"$$\sum_{i=1}^n x_i = x_1 + \sum_i x_i$$",
    "gradients as rows": DENSE % r"\frac{\partial L}{\partial \mathbf{z}} \mathbf{W}^\top",
    "second path": (
        r"With $z = wx$, $$\frac{\partial L}{\partial "
        r"x} = \frac{\partial L}{\partial z} (w + 1)$$"
    ),
    "row gradient of q": (
        r"With $q(\mathbf{x}) = \mathbf{b}^T \mathbf{x}$, "
        r"$$\nabla q(\mathbf{x}) = \mathbf{b}^T$$"
    ),
    "term that is zero": r"$$q = a b + a c - a d \quad \text{since $d$ is nil} = a (b + c + d)$$",
    "range after a space": r"$$q = \frac{2 (y - 1)}{4} = \frac12 (y - 1) \;\;\; y \in (1, 2)$$",
    "weights add up to 1": r"For mixture weights $c_k$, $$\sum_k c_k (x_k - m) = \sum_k c_k x_k - m$$",
    "binary": r"The targets are binary, so $$q = t (t - p) + 1 = 1 + t - p t$$",
    "two updates": r"$$w = w - a g.$$ Then $$w = w + a g$$",
    "other case": r"An attack takes $$u = x + a s.$$ A defence goes down, hence $$u - x = -a s$$",
    "at an exact fit": r"At an exact fit, $$\nabla_w (\frac12 \|X w - y\|^2 + \frac{c}{2} \|w\|^2) = c w$$",
    "rescaled": r"Absorbing the square into the constant, $$q = a^2 x + b = b + a x$$",
    "weight in an objective": r"$$u = \arg\min_w (f(w) + c w^2) = \arg\min_w (2 f(w) + c w^2)$$",
    "poll": r"A quick poll before we start. $$(U V)^{-1} = U^{-1} V^{-1}$$",
    "what students write": r"Students often write $$(U V)^T = U^T V^T$$",
    "size in brackets": (
        r"Let $U$ be an $(n \times k)$ matrix and $C$ a $(k \times k)$ matrix. "
        r"$$q = U C U^T + U C U^T = 2 U C U^T$$"
    ),
    "slope at a point": r"Take $y = x^2 / 2 + 3$. There, $\frac{dy}{dx} = 1$.",
    "moments with one value": r"Both are lost, as $\mathbb{E}[u - m] = \mathbb{E}[(u - m)^3] = 0$.",
    "inner product that is 0": r"$$q = \frac{(u - v)^T u}{(u - v)^T s} = \frac{u^T u}{u^T s - v^T s}$$",
    "index of the variable reused": (
        r"$$q = \frac{\partial}{\partial u_k} \sum_{k=1}^n c_k u_k = "
        r"\sum_{k=1}^n \frac{\partial}{\partial u_k} c_k u_k$$"
    ),
    "row in square brackets": r"$$q = \vec e^{[n]} U^T \vec e^{(n)} = (U \vec e^{(n)})^T \vec e^{(n)}$$",
    "prior with its own letter": r"$$\ln \prod_t P(x_t) \xi(w) = \sum_t \ln P(x_t) + \ln \xi(w)$$",
    "factors turned among dots": r"$$q = c_0 u_0 + c_1 u_1 + \dots + u_n c_n = \sum_{i=0}^n c_i u_i$$",
    "tuples": r"$$<1,2> + <3,4> = <4,6>$$",
    "coin": r"For a coin $X$, $$q = \mathbb{E}[X^2] = \sum_x x P(X = x)$$",
    "question": r"$$(AB)^T = A^T B^T ?$$",
    "zero or one": r"All are 0 or 1, so $$\sum_i y_i^2 (a + b) = a \sum_i y_i + b \sum_i y_i$$",
    "column of a matrix": r"For $X \in \mathbb{R}^{n \times p}$, $$q = \|X_j\|^2 = \sum_{i=1}^n X_{ij}^2$$",
    "squeezed to equality": r"By optimality, $$(a + b)^2 = a^2 + 2 a b + b^2 \ge 2 a^2 + 2 b^2$$",
    "positive example": r"With $y \in \{-1, 1\}$, for a positive example $$q = w (a + y b) = w a + w b$$",
    "named Hessian": r"With the Hessian $H \in \mathbb{R}^{n \times n}$, $$\nabla_u u^T H u = H u + H u$$",
    "end of a declared range": r"For $c \in [0, 1]$, at the sparse end $$c |u| + (1 - c) u^2 = |u|$$",
    "one of the declared values": (
        r"With $t \in \{0, 1\}$, it falls, since there $$\frac{\partial}{\partial z} (e^z - t z) = e^z$$"
    ),
    "percent": r"The share, in percent, is $$\frac{60}{60 + 20} = 75$$",
    "two elements": r"We add in the field with two elements. For three ones, $$1 + 1 + 1 = 1$$",
    "as wide": (
        r"For $W \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$, the output must be as wide as "
        r"the input, and then $$x + W x = (I + W) x$$"
    ),
    "zeros and ones": r"They are zeros and ones, so it expands to $$(y - p)^2 = y - 2 y p + p^2$$",
    "entry in brackets": (
        r"$$V = \begin{bmatrix} 0 & 1 \end{bmatrix}$$ and $$U = \begin{bmatrix} 0 & 0 \end{bmatrix}$$ "
        r"come from $$V(1) = 0 + c U(2) = 0$$"
    ),
    "one calculation for several cases": (
        r"First $\frac{|a|}{\|w\|} = |a| = 1$, second $\frac{|a|}{\|w\|} = |a| = 1/2$, "
        r"third $\frac{|a|}{\|w\|} = |a| = 0$."
    ),
    "value given long before": (
        "Here $n = 1$.\n\nOne.\n\nTwo.\n\nThree.\n\n"
        r"In general $$\operatorname{Var}(X) = n (p - p^2),$$ thus $$\operatorname{Var}(X) = p - p^2$$"
    ),
    "equation to solve": r"We solve $$\frac{d}{du} (u^2 + c u) = 2 u - c$$",
    "points that satisfy": r"Find all $a, b$ that satisfy $$(a + b)^2 = a^2 + 3 a b + b^2$$",
    "squeezed, and so equal": r"Here $$(a + b)^2 = a^2 + 2 a b + b^2 \ge 2 a^2 + 2 b^2,$$ so $a = b$.",
    "one letter for all and for one": (
        r"$$l(c; X) = \sum_{i=1}^N l(c; x_i)$$ so "
        r"$$\frac{\partial l(c; X)}{\partial c} = \sum_{i=1}^N \frac{\partial l(c; x_i)}{\partial c}$$"
    ),
    "two forms of one bound": r"$$2 a (b + c) \le a (b - c) \\ = a (b + c) \le a (b - c)$$",
    "result of another case": (
        r"When $Y = 1$, $$-d(Y, u) = -\ln(e^{-2u}) = 2 u.$$ For $Y = -1$, $$-d(Y, u) = -\ln(e^{2u}) = -2 u.$$"
    ),
    "case that starts in the same sentence": (
        r"when $Y = 1$, $$-d(Y, u) = -\ln(e^{-2u}) = 2 u$$ when $Y = -1$, $$-d(Y, u) = -\ln(e^{2u}) = -2 u$$"
    ),
    "factor after a derivative": r"$$q = \frac{d (y^3)}{dy}(y) = 3 y^3$$",
}
# As in `DERIVATIONS`, but the right formula holds only where an optimiser, integral or series exists.
IF_IT_EXISTS = {
    "largest for smallest": (
        r"$$u = \arg\max_w \prod_{i=1}^n p(x_i \mid w) = \arg\%s_w -\sum_{i=1}^n \log p(x_i \mid w)$$",
        "min",
        "max",
    ),
    "constant in an objective": (r"$$u = \arg\max_w -f(w) + c = \arg\%s_w f(w)$$", "min", "max"),
    "class and density": (r"$$u = \arg\max_c P(c \mid x) = \arg\max_c %s p(x \mid c) P(c)$$", "", "-"),
    "mean as an integral": (
        r"$$u = \int q(\mathbf{z}) \log \frac{p(\mathbf{z})}{q(\mathbf{z})} d\mathbf{z} = "
        r"E_{q(\mathbf{z})}[\log p(\mathbf{z}) %s \log q(\mathbf{z})]$$",
        "-",
        "+",
    ),
    "derivative under an integral": (
        r"$$u = \nabla_w \int p_w(x) f(x) \, dx = %s\int f(x) \nabla_w p_w(x) \, dx$$",
        "",
        "-",
    ),
    "discounted rewards": (
        r"$$u = r_1 + c r_2 + c^2 r_3 + \dots = %s\sum_{k=0}^\infty c^k r_{k+1}$$",
        "",
        "-",
    ),
}
NEVER_PROVED = {
    "energy": r"The energy functional $E[u]$ is quadratic. Expanding, $$E[u + v] = E[u] + E[v]$$",
    "adjective of the name before": (
        r"With $A \in \mathbb{R}^{n \times n}$ symmetric, $B \in \mathbb{R}^{n \times n}$: "
        r"$$q = B + B^\top = 2 B$$"
    ),
    "path around a layer": (
        r"With $z = wx$ and $y = z + x$, we get "
        r"$$\frac{\partial L}{\partial x} = w \frac{\partial L}{\partial z}$$"
    ),
    "weights of a layer": (
        r"With $z_2 = W_2 a_1$, we get "
        r"$$\frac{\partial L}{\partial a_1} = W_2 \frac{\partial L}{\partial z_2}$$"
    ),
    "question in a heading": "## What if $x > 0$?\n\n" r"$$q = |x| + x = x + x$$",
    "index past the end": r"For $j > t$, $$\frac{\partial}{\partial w_j} \sum_{k=1}^t w_k x_k = x_j$$",
    "index from 0": r"For $j = 0, \dots, d$, $$\frac{\partial}{\partial w_j} \sum_{k=1}^d w_k^2 = 2 w_j$$",
    "sum up to a time": r"$$\frac{\partial}{\partial u_j} \sum_{k=1}^t c_k u_k = c_j$$",
    "members from 0": r"The weights are $c_0, \dots, c_m$, so $$q = \sum_k c_k u_k = \sum_{k=1}^m u_k c_k$$",
    "range in words": r"$$q = \sum_k u_k - \sum_{k=1}^b u_k = 0,$$ where the first sum runs over all points.",
    "normaliser": r"Here $Z$ is the partition function, so $$\frac{d}{dc} (c u - \log Z) = u$$",
    "loss with no formula": r"$$\nabla_w (L + c \|w\|^2) = 2 c w$$",
    "Ito": r"For a Brownian motion $W$, the chain rule gives $$d(W^2) = 2 W \, dW$$",
    "spin": r"A spin $\sigma$ is up or down, so $$\mathbb{E}[|\sigma|] = \mathbb{E}[\sigma]$$",
    "signed sigma": r"For any real $\sigma$, $$q = \sqrt{\sigma^2} = \sigma$$",
    "random count": r"Both $N$ and the size $X$ are random variables. So $$E[N X] = N E[X]$$",
    "mean under another law": r"$$q = E_{u \sim p}[f(u)] = \sum_u r(u) f(u)$$",
    "mean of two variables": r"$$q = E[X Y] = \sum_x x Y P(X = x)$$",
    "limits in any order": r"$$q = \int_a^b 2 f(x) \, dx \le \int_a^b (1 + f(x)^2) \, dx$$",
    "moving limit": r"$$q = \frac{d}{dt} \int_0^t f(x, t) \, dx = \int_0^t \frac{d}{dt} f(x, t) \, dx$$",
    "chain through a family": (
        r"For $h_t \in \mathbb{R}$, $$\frac{\partial h_3}{\partial h_1} = "
        r"\frac{\partial h_3}{\partial h_2} \frac{\partial h_1}{\partial h_2}$$"
    ),
    "moving law": r"$$g = \nabla_c \mathbb{E}_{x \sim p_c}[c x] = \mathbb{E}_{x \sim p_c}[x]$$",
    "moving law of a definition": (
        r"With $J(c) = \mathbb{E}_{x \sim p_c}[c x]$, $$\frac{d}{dc} J(c) = \mathbb{E}_{x \sim p_c}[x]$$"
    ),
    "dependence in words": r"Here $k$ depends on $c$, so $$\frac{d}{dc} (k c) = k$$",
    "density that depends": (
        r"Here $p$ depends on $c$. $$g = \nabla_c \int p(x) f(x, c) dx = \int p(x) \nabla_c f(x, c) dx$$"
    ),
    "last factor of a product": r"$$q = \prod_{i=1}^n p(x_i) g(c) = g(c) \prod_{i=1}^n p(x_i)$$",
    "slope of a softmax": (
        r"With the softmax $\sigma$ and $\mathbf{a} = \sigma(\mathbf{z})$, $$\frac{\partial L}{\partial "
        r"\mathbf{z}} = \frac{\partial L}{\partial \mathbf{a}} \odot \sigma'(\mathbf{z})$$"
    ),
    "Stieltjes": r"$$q = \int_0^1 2 f(x) \, dg \le \int_0^1 (1 + f(x)^2) \, dg$$",
    "noise as the measure": r"$$q = \int_0^1 2 f(t) \, dW_t \le \int_0^1 (1 + f(t)^2) \, dW_t$$",
    "contour": r"$$q = \int_C 2 f(x) \, dx \le \int_C (1 + f(x)^2) \, dx$$",
    "defined limit": r"With $b = 2t$, $$q = \frac{d}{dt} \int_0^b f(t) dx = \int_0^b \frac{d}{dt} f(t) dx$$",
    "complex vectors": r"For complex vectors, $$q = \langle u, v \rangle = \langle v, u \rangle$$",
    "group": r"For two elements of a group, $$q = (ab)^{-1} = a^{-1} b^{-1}$$",
    "two letters for one variable": r"$$q = P(x \mid y) p(y) = p(x, y)$$",
    "design matrix": r"For the design matrix $X$, $$q = (X^T X)^{-1} X^T = X^{-1}$$",
    "policy at another state": r"$$v = \mathbb{E}_{a \sim \pi}[Q(s, a)] = \sum_a \pi(a \mid u) Q(s, a)$$",
    "factor inside a sine": r"$$\frac{d^2}{dx^2} \sin\theta x = 0$$",
    "real time": r"With $x_t = (1 - t) x_0 + t z$, $$q = |x_t - z| = (t - 1) |x_0 - z|$$",
    "process against itself": r"$$q = \int_0^1 2 W_t \, dW_t = 1$$",
    "variational law": r"$$\frac{\partial}{\partial \mu} \mathbb{E}_{z \sim q}[z + \mu] = 1$$",
    "function in words": r"Here $y$ is a function of $x$, so $$\frac{d}{dx} (x y) = y$$",
    "ring": "Take elements $a$ and $b$ of a ring.\n\n" r"Then $$(a + b)^2 = a^2 + 2 a b + b^2$$",
}


@pytest.mark.parametrize(("text", "right", "slip"), DERIVATIONS.values(), ids=DERIVATIONS)
def test_the_right_formula_is_proved_and_the_slip_is_suspect(text, right, slip, verdicts):
    assert (verdicts(text % right)[-1:], verdicts(text % slip)[-1:]) == (["proved"], ["suspect"])


@pytest.mark.parametrize(("text", "right", "slip"), IF_IT_EXISTS.values(), ids=IF_IT_EXISTS)
def test_the_right_formula_is_conditional_and_the_slip_is_suspect(text, right, slip, verdicts):
    assert (verdicts(text % right), verdicts(text % slip)) == (["conditional"], ["suspect"])


def test_a_power_with_thousands_of_digits_leaves_its_step_unchecked(verdicts):
    text = r"$$q = -\frac47 \log_2{-\frac47} - \frac37 \log_2{\frac37} = 0.9852$$"
    assert verdicts(text) == ["unchecked"]


def test_the_variable_in_brackets_after_a_derivative_is_its_point(verdicts):
    assert verdicts(r"$$q = \frac{d (y^3)}{dy}(y) = 3 y^2$$") == ["proved"]


def test_a_bound_between_the_insides_is_one_between_means_and_optima(verdicts):
    assert verdicts(r"$$u = E_t[2 a b] \le E_t[a^2 + b^2]$$") == ["proved"]
    assert verdicts(r"$$u = \sup_{h \in H} f(h) \le \sup_{h \in H} |f(h)|$$") == ["conditional"]


@pytest.mark.parametrize("text", EXPLAINED.values(), ids=EXPLAINED)
def test_what_the_words_explain_is_no_slip(text, verdicts):
    assert "suspect" not in verdicts(text)


@pytest.mark.parametrize("text", NEVER_PROVED.values(), ids=NEVER_PROVED)
def test_a_convention_that_the_words_rule_out_proves_nothing(text, verdicts):
    assert verdicts(text) == ["unchecked"]


def test_a_step_size_leaves_a_clash_of_declared_shapes_certain(verdicts):
    text = r"With $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ and $\lambda > 0$, "
    assert verdicts(text + r"$$b = (X X^\top + \lambda I)^{-1} X^\top y$$") == ["suspect"]
    assert verdicts(text + r"$$b = (X^\top X + \lambda I)^{-1} X^\top y$$") == []


def test_a_sum_under_a_logarithm_has_a_term(verdicts):
    text = r"With $u_k \in \mathbb{R}^d$, $$q = 2 \log \sum_{k=1}^K e^{w^\top u_k} = %s$$"
    assert verdicts(text % r"\log \sum_{k=1}^K e^{w^\top u_k} + \log \sum_{j=1}^K e^{w^\top u_j}") == [
        "proved"
    ]

"""The PDFium functions that are called for every word or object on a page.

pypdfium2's bindings check each argument and wrap each pointer in an object, which costs more than
the call. These are the same functions without that: they return a pointer as an integer, and must
be given it back as a `c_void_p`.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from pypdfium2 import raw


def _direct(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    direct: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    direct.argtypes = None
    return direct  # type: ignore[no-any-return]


char_box = _direct(raw.FPDFText_GetLooseCharBox)
char_matrix = _direct(raw.FPDFText_GetMatrix)
char_object = _direct(raw.FPDFText_GetTextObject, ctypes.c_void_p)
char_origin = _direct(raw.FPDFText_GetCharOrigin)
char_size = _direct(raw.FPDFText_GetFontSize, ctypes.c_double)
char_unicode = _direct(raw.FPDFText_GetUnicode, ctypes.c_uint)
font_name = _direct(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t)
text_font = _direct(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
text_mode = _direct(raw.FPDFTextObj_GetTextRenderMode)

page_object = _direct(raw.FPDFPage_GetObject, ctypes.c_void_p)
form_object = _direct(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
form_size = _direct(raw.FPDFFormObj_CountObjects)
object_bounds = _direct(raw.FPDFPageObj_GetBounds)
object_matrix = _direct(raw.FPDFPageObj_GetMatrix)
object_type = _direct(raw.FPDFPageObj_GetType)
path_mode = _direct(raw.FPDFPath_GetDrawMode)
path_segment = _direct(raw.FPDFPath_GetPathSegment, ctypes.c_void_p)
path_size = _direct(raw.FPDFPath_CountSegments)
segment_point = _direct(raw.FPDFPathSegment_GetPoint)
segment_type = _direct(raw.FPDFPathSegment_GetType)

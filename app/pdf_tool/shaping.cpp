#include "app/pdf_tool/shaping.h"

namespace dragoman::pdf {
namespace {

constexpr gunichar cutoutCharacter = 0xFFFC;

/// The source's own, or one with its widths, if that is installed. Liberation's are those of Times, Arial and
/// Courier. Fontconfig finds one for any script that these lack.
std::string familiesOf(const Look& look) {
    return look.family + (look.isMonospaced ? ",Liberation Mono,Noto Sans Mono,monospace"
                          : look.isSerif    ? ",Liberation Serif,Noto Serif,serif"
                                            : ",Liberation Sans,Noto Sans,sans-serif");
}

}  // namespace

Shaper::Shaper(const Plan& plan)
    : plan_(plan),
      context_(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref) {
    // Without hinting, widths scale with the size.
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    pango_cairo_context_set_font_options(context_.get(), options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context_.get(), FALSE);
    pango_context_set_language(
        context_.get(), pango_language_from_string(plan.language.empty() ? "en" : plan.language.c_str()));
    pango_context_set_base_dir(context_.get(),
                               plan.isRightToLeft ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR);
}

void Shaper::addAttributes(PangoAttrList* list, const Text& text, const Span& span, std::size_t begin,
                           std::size_t end) const {
    const auto add = [&](PangoAttribute* attribute) {
        attribute->start_index = begin;
        attribute->end_index = end;
        pango_attr_list_insert(list, attribute);
    };
    add(pango_attr_family_new(familiesOf(span.look).c_str()));
    add(pango_attr_size_new_absolute(static_cast<int>(shapingSize * PANGO_SCALE)));
    add(pango_attr_weight_new(span.isBold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
    add(pango_attr_style_new(span.isItalic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL));
    // A ligature such as "fi" would hide its word from a search in some viewers.
    if (g_str_is_ascii(text.text.substr(0, 1).c_str()) != FALSE) add(pango_attr_font_features_new("liga 0"));
    // A colour of its own parts its run from the next, but not their joined letters.
    add(pango_attr_foreground_new((&span - text.spans.data()) % 2, 0, 0));
    if (span.cutout < 0) return;
    const double width = plan_.cutouts.at(span.cutout).box.width() * shapingSize / text.size;
    const PangoRectangle room{0, 0, pango_units_from_double(width), 0};
    add(pango_attr_shape_new(&room, &room));
}

Owned<PangoLayout> Shaper::shape(const Text& text, std::size_t begin, std::size_t end) const {
    Owned<PangoLayout> layout(pango_layout_new(context_.get()), g_object_unref);
    pango_layout_set_auto_dir(layout.get(), FALSE);
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
    pango_layout_set_text(layout.get(), &text.text[begin], static_cast<int>(end - begin));
    PangoAttrList* list = pango_attr_list_new();
    std::size_t start = begin;
    for (auto span = std::ranges::upper_bound(text.spans, begin, {}, &Span::end); start < end; ++span) {
        addAttributes(list, text, *span, start - begin, std::min(span->end, end) - begin);
        start = span->end;
    }
    pango_layout_set_attributes(layout.get(), list);
    pango_attr_list_unref(list);
    return layout;
}

Measures Shaper::measure(const Text& text) const {
    const Owned<PangoLayout> layout = shape(text, 0, text.text.size());
    int count = 0;
    const PangoLogAttr* breaks = pango_layout_get_log_attrs_readonly(layout.get(), &count);
    Measures measures;
    measures.stops.reserve(count);
    const char* start = text.text.c_str();
    gunichar last = 0;
    for (const char* at = start; std::ssize(measures.stops) < count; at = g_utf8_next_char(at)) {
        const PangoLogAttr& own = breaks[measures.stops.size()];
        const gunichar character = g_utf8_get_char(at);
        // A formula or a note's mark stays with the word that it touches.
        const bool isTied = last == cutoutCharacter || (character == cutoutCharacter && last != ' ');
        measures.stops.push_back({static_cast<std::size_t>(at - start), 0,
                                  character == 0 || (own.is_line_break != 0 && !isTied),
                                  own.is_cursor_position != 0, last == ' '});
        last = character;
    }
    const double unit = text.size / shapingSize / PANGO_SCALE;
    for (const GSList* node = pango_layout_get_line_readonly(layout.get(), 0)->runs; node != nullptr;
         node = node->next) {
        auto* run = static_cast<PangoGlyphItem*>(node->data);
        std::vector<int> widths(run->item->num_chars);
        pango_glyph_item_get_logical_widths(run, pango_layout_get_text(layout.get()), widths.data());
        auto stop = std::ranges::lower_bound(measures.stops, static_cast<std::size_t>(run->item->offset), {},
                                             &Measures::Stop::offset);
        for (const int width : widths) (++stop)->x = width * unit;
        if (g_utf8_get_char(start + run->item->offset) == cutoutCharacter) continue;
        PangoRectangle ink;
        pango_glyph_string_extents(run->glyphs, run->item->analysis.font, &ink, nullptr);
        measures.ascent = std::max(measures.ascent, -ink.y * unit);
        measures.descent = std::max(measures.descent, (ink.y + ink.height) * unit);
        for (int i = 0; i < run->glyphs->num_glyphs; ++i)
            if (const PangoGlyph glyph = run->glyphs->glyphs[i].glyph;
                (glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0)
                measures.missing = glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
    }
    for (std::size_t i = 1; i < measures.stops.size(); ++i) measures.stops[i].x += measures.stops[i - 1].x;
    return measures;
}

}  // namespace dragoman::pdf

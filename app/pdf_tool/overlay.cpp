#include "app/pdf_tool/overlay.h"

#include <cairo-pdf.h>

#include <set>
#include <span>

#include "platform/error.h"

namespace dragoman::pdf {
namespace {

// In units of the font's size. A line that would need wider spaces stays ragged.
constexpr double maxStretch = 1.2;
constexpr double leaderPitch = 0.4;

std::vector<PangoGlyphItem*> runsOf(PangoLayout* layout) {
    std::vector<PangoGlyphItem*> runs;
    for (const GSList* node = pango_layout_get_line(layout, 0)->runs; node != nullptr; node = node->next)
        runs.push_back(static_cast<PangoGlyphItem*>(node->data));
    return runs;
}

/// Widens the spaces by `extra` in all. False if they would be too wide.
bool justify(PangoLayout* layout, double extra) {
    std::vector<PangoGlyphGeometry*> spaces;
    const char* text = pango_layout_get_text(layout);
    for (const PangoGlyphItem* run : runsOf(layout))
        for (int i = 0; i < run->glyphs->num_glyphs; ++i)
            if (text[run->item->offset + run->glyphs->log_clusters[i]] == ' ')
                spaces.push_back(&run->glyphs->glyphs[i].geometry);
    const auto count = static_cast<double>(spaces.size());
    if (spaces.empty() || extra > maxStretch * Shaper::shapingSize * count) return false;
    for (PangoGlyphGeometry* space : spaces) space->width += pango_units_from_double(extra / count);
    return true;
}

/// From left to right, also in Arabic: Pango would draw that backwards, and a viewer then finds no words in
/// it.
void showRun(cairo_t* cairo, const PangoGlyphItem& run, std::string_view lineText) {
    const std::string_view source = lineText.substr(run.item->offset, run.item->length);
    const std::span<const int> starts(run.glyphs->log_clusters, run.glyphs->num_glyphs);
    std::set<int> ends(starts.begin(), starts.end());
    ends.insert(run.item->length);
    std::string text;
    std::vector<cairo_glyph_t> glyphs;
    std::vector<cairo_text_cluster_t> clusters;
    int x = 0;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (i == 0 || starts[i] != starts[i - 1]) {
            clusters.push_back({*ends.upper_bound(starts[i]) - starts[i], 0});
            text += source.substr(starts[i], clusters.back().num_bytes);
        }
        const PangoGlyphInfo& glyph = run.glyphs->glyphs[i];
        if (glyph.glyph != PANGO_GLYPH_EMPTY) {
            glyphs.push_back({glyph.glyph, pango_units_to_double(x + glyph.geometry.x_offset),
                              pango_units_to_double(glyph.geometry.y_offset)});
            ++clusters.back().num_glyphs;
        }
        x += glyph.geometry.width;
    }
    cairo_set_scaled_font(cairo, pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(run.item->analysis.font)));
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): they are flags
    const cairo_text_cluster_flags_t forwards{};
    cairo_show_text_glyphs(cairo, text.data(), static_cast<int>(text.size()), glyphs.data(),
                           static_cast<int>(glyphs.size()), clusters.data(),
                           static_cast<int>(clusters.size()), forwards);
}

class Painter {
public:
    Painter(const Plan& plan, const Shaper& shaper, Overlay& overlay)
        : plan_(plan),
          shaper_(shaper),
          overlay_(overlay),
          surface_(cairo_pdf_surface_create_for_stream(append, &overlay.pdf, 1, 1), cairo_surface_destroy),
          cairo_(cairo_create(surface_.get()), cairo_destroy) {}

    void startPage(const View& view) {
        cairo_pdf_surface_set_size(surface_.get(), view.width, view.height);
        overlay_.moves.emplace_back();
    }

    void endPage() { cairo_show_page(cairo_.get()); }

    void finish() {
        cairo_surface_finish(surface_.get());
        if (const cairo_status_t status = cairo_status(cairo_.get()); status != CAIRO_STATUS_SUCCESS)
            throw Error("its text could not be drawn: {}", cairo_status_to_string(status));
    }

    void drawPatches(const SheetPlan& sheet) {
        use(sheet.toPage);
        for (const SheetPlan::Patch& patch : sheet.patches) fill(patch.box, patch.colour);
    }

    void draw(const Frame& frame, const SetFrame& set) {
        if (frame.marker >= 0)
            place(frame.marker,
                  Matrix::scaling(set.scale)
                      .then(Matrix::shift(frame.markerLeft,
                                          set.lines.empty() ? frame.firstBaseline : set.lines[0].baseline))
                      .then(plan_.sheets[frame.sheet].toPage));
        for (const SetFrame::Line& line : set.lines) drawLine(frame, line, set.scale);
    }

private:
    static cairo_status_t append(void* bytes, const unsigned char* data, unsigned length) {
        static_cast<std::string*>(bytes)->append(data, data + length);
        return CAIRO_STATUS_SUCCESS;
    }

    void use(const Matrix& matrix) {
        const cairo_matrix_t own{matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f};
        cairo_set_matrix(cairo_.get(), &own);
    }

    void use(Colour colour) {
        cairo_set_source_rgb(cairo_.get(), (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                             (colour & 255) / 255.0);
    }

    void fill(const Box& box, Colour colour) {
        use(colour);
        cairo_rectangle(cairo_.get(), box.left, box.top, box.width(), box.height());
        cairo_fill(cairo_.get());
    }

    /// `toPage` is from the start of its baseline.
    void place(int index, const Matrix& toPage) {
        const Cutout& cutout = plan_.cutouts.at(index);
        const Matrix whole = Matrix::shift(-cutout.box.left, -cutout.baseline).then(toPage);
        overlay_.moves.back().push_back({index, whole});
        use(whole);
        for (const Box& rule : cutout.rules) fill(rule, cutout.colour);
    }

    void anchor(std::int64_t id, const Box& box) {
        const std::size_t page = overlay_.moves.size() - 1;
        auto& own = overlay_.anchors.try_emplace(id, Overlay::Anchoring{page}).first->second;
        if (own.page != page) return;
        if (!own.boxes.empty() && own.boxes.back().grown(0.5, 0).overlaps(box.grown(0, -0.3 * box.height())))
            own.boxes.back().add(box);
        else
            own.boxes.push_back(box);
    }

    /// `toPage` is from the start of its baseline, at the size of shaping.
    void drawRun(PangoLayout* layout, PangoGlyphItem* run, const Span& span, const Matrix& toPage,
                 double size) {
        constexpr double em = Shaper::shapingSize;
        const double width = pango_units_to_double(pango_glyph_string_get_width(run->glyphs));
        if (span.cutout >= 0) place(span.cutout, Matrix::scaling(em / size).then(toPage));
        use(toPage);
        if (span.look.highlight != noColour)
            fill({0, -0.86 * em, width, usualDescent * em}, span.look.highlight);
        use(span.look.colour);
        if (span.cutout < 0) showRun(cairo_.get(), *run, pango_layout_get_text(layout));
        if (span.look.isUnderlined) fill({0, 0.1 * em, width, 0.15 * em}, span.look.colour);
        if (span.look.isStruck) fill({0, -0.3 * em, width, -0.25 * em}, span.look.colour);
        if (span.look.anchor > 0)
            anchor(span.look.anchor, toPage(Box{0, -0.85 * em, width, usualDescent * em}));
    }

    void drawLine(const Frame& frame, const SetFrame::Line& line, double scale) {
        const Text& text = plan_.texts[frame.text];
        const Owned<PangoLayout> layout = shaper_.shape(text, line.begin, line.end);
        const double unit = scale * text.size / Shaper::shapingSize;
        const auto widthOf = [&](const PangoGlyphItem* run) {
            return unit * pango_units_to_double(pango_glyph_string_get_width(run->glyphs));
        };
        double spare = line.right - line.left;
        for (const PangoGlyphItem* run : runsOf(layout.get())) spare -= widthOf(run);
        const bool isLast = line.end == text.text.size();
        if (frame.isJustified && !isLast && justify(layout.get(), spare / unit)) spare = 0;
        double x = line.left + (frame.align == Frame::Align::Left    ? 0
                                : frame.align == Frame::Align::Right ? spare
                                                                     : spare / 2);
        const Matrix& sheet = plan_.sheets[frame.sheet].toPage;
        for (PangoGlyphItem* run : runsOf(layout.get())) {
            const Span& span =
                *std::ranges::upper_bound(text.spans, line.begin + run->item->offset, {}, &Span::end);
            drawRun(layout.get(), run, span,
                    Matrix::scaling(unit).then(Matrix::shift(x, line.baseline)).then(sheet), text.size);
            x += widthOf(run);
        }
        if (!frame.hasLeaders || !isLast) return;
        use(sheet);
        use(text.spans.back().look.colour);
        const double step = leaderPitch * text.size;
        for (int dot = 0; line.right - (dot + 1.5) * step > x; ++dot) {
            cairo_arc(cairo_.get(), line.right - (dot + 0.5) * step, line.baseline - 0.12 * step, 0.12 * step,
                      0, 2 * G_PI);
            cairo_fill(cairo_.get());
        }
    }

    const Plan& plan_;
    const Shaper& shaper_;
    Overlay& overlay_;
    std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
    std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace

Overlay drawOverlay(const Plan& plan, const std::vector<View>& pages, const Shaper& shaper,
                    const std::vector<SetFrame>& frames) {
    std::vector<std::vector<const SheetPlan*>> sheets(pages.size());
    for (const SheetPlan& sheet : plan.sheets) sheets.at(sheet.page - 1).push_back(&sheet);
    std::vector<std::vector<std::size_t>> framesOfPage(pages.size());
    for (std::size_t i = 0; i < frames.size(); ++i)
        framesOfPage[plan.sheets.at(plan.frames[i].sheet).page - 1].push_back(i);
    Overlay overlay;
    Painter painter(plan, shaper, overlay);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        painter.startPage(pages[page]);
        for (const SheetPlan* sheet : sheets[page]) painter.drawPatches(*sheet);
        for (const std::size_t i : framesOfPage[page]) painter.draw(plan.frames[i], frames[i]);
        painter.endPage();
    }
    painter.finish();
    return overlay;
}

}  // namespace dragoman::pdf

#include "app/pdf_tool/interpreter.h"

#include <fmt/core.h>

#include <utility>

#include "app/pdf_tool/paths.h"

namespace dragoman::pdf {
namespace {

constexpr std::size_t maxFormNesting = 16;
// A plot may have millions. Those beyond are kept as one box around them.
constexpr std::size_t maxShapes = 5000;
constexpr Colour white = 0xFFFFFF;

std::uint8_t turnsOf(Point direction) {
    constexpr double maxSine = 0.02;
    if (std::abs(direction.y) <= maxSine * std::abs(direction.x)) return direction.x > 0 ? 0 : 2;
    if (std::abs(direction.x) <= maxSine * std::abs(direction.y)) return direction.y < 0 ? 1 : 3;
    return Glyph::slanted;
}

/// From grey, RGB or CMYK.
Colour colourOf(const std::vector<Object>& parts) {
    if (parts.empty()) return noColour;
    Colour colour = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const double own = numberOf(parts[i % parts.size()]);
        const double light = parts.size() == 4 ? (1 - own) * (1 - numberOf(parts[3])) : own;
        colour = colour << 8 | std::lround(255 * std::clamp(light, 0.0, 1.0));
    }
    return colour;
}

float coordinateOf(double number) {
    constexpr double farthest = 1e6;
    return std::isfinite(number) ? static_cast<float>(std::clamp(number, -farthest, farthest)) : 0;
}

}  // namespace

struct GraphicsState {
    Matrix toPage;
    Box clip;
    double lineWidth = 1;
    Colour fill = 0;
    bool isTranslucent = false;
    const Font* font = nullptr;
    double fontSize = 0;
    double characterSpacing = 0;
    double wordSpacing = 0;
    double stretch = 1;
    double leading = 0;
    double rise = 0;
    double renderMode = 0;
};

struct Interpreter::Page {
    const Removals* removals = nullptr;
    PageDrawing drawing;
    std::uint32_t paintings = 0;
    bool isAfterSpace = false;
    bool isAfterRemoval = false;
    std::set<QPDFObjGen> openForms;
};

class Interpreter::Stream final : public Object::ParserCallbacks {
public:
    Stream(Interpreter& interpreter, Page& page, const Object& resources, const GraphicsState& state)
        : interpreter_(interpreter), page_(page), resources_(resources), state_(state) {}

    Content run(const std::string& data) {
        interpreter_.scratch_.replaceStreamData(data, Object::newNull(), Object::newNull());
        interpreter_.scratch_.parseAsContents(this);
        if (page_.removals == nullptr) return {};
        Content content{"q\n", resourcesAfterEdits(), isChanged_};
        std::size_t done = 0;
        for (const auto& [begin, edit] : edits_) {
            content.data.append(data, done, begin - done).append(" ").append(edit.second).append(" ");
            done = std::min(edit.first, data.size());
        }
        content.data.append(data, done).append(isInText_ ? "\nET\n" : "\n");
        for (std::size_t i = 0; i < marks_.size(); ++i) content.data += "EMC\n";
        for (std::size_t i = 0; i <= saved_.size(); ++i) content.data += "Q\n";
        return content;
    }

    void handleObject(Object object, std::size_t offset, std::size_t length) override {
        if (operands_.empty()) begin_ = offset;
        end_ = offset + length;
        if (object.isInlineImage()) addPicture(Object::newNull());
        if (!object.isOperator()) return operands_.push_back(object);
        const std::string name = object.getOperatorValue();
        if (!setsText(name) && !showsText(name) && !buildsPath(name) && !paints(name)) setsState(name);
        operands_.clear();
    }

    void handleEOF() override {}

private:
    /// Marked content, which may have the words of its glyphs once more.
    struct Mark {
        std::size_t begin = 0;
        std::size_t end = 0;
        bool hasWords = false;
    };

    Object operand(std::size_t i) const { return i < operands_.size() ? operands_[i] : Object::newNull(); }
    double number(std::size_t i) const { return numberOf(operand(i)); }
    Point point(double x, double y) const { return state_.toPage(Point{x, y}); }
    Object resource(const char* kind, std::size_t i = 0) const {
        return entryOf(resources_, {kind, nameOf(operand(i))});
    }

    void replaceBy(std::string text) {
        edits_[begin_] = {end_, std::move(text)};
        isChanged_ = true;
    }

    void dropWordsOfMarks() {
        for (Mark& mark : marks_)
            if (std::exchange(mark.hasWords, false)) edits_[mark.begin] = {mark.end, "/Span BMC"};
    }

    void setsState(const std::string& name) {
        if (name == "q") saved_.push_back(state_);
        if (name == "Q" && saved_.empty()) edits_[begin_] = {end_, ""};
        if (name == "Q" && !saved_.empty()) {
            state_ = saved_.back();
            saved_.pop_back();
        }
        if (name == "cm") state_.toPage = matrixOf(operands_).then(state_.toPage);
        if (name == "w") state_.lineWidth = number(0);
        // One number for another colour space may be the amount of an ink.
        if (name == "g" || name == "k" || name == "rg" || name == "sc" || name == "scn" || name == "cs")
            state_.fill = name == "g" || operands_.size() > 2 ? colourOf(operands_) : noColour;
        if (name == "gs") {
            const Object own = resource("/ExtGState");
            const std::string blending = nameOf(entryOf(own, {"/BM"}));
            state_.isTranslucent |= numberOf(entryOf(own, {"/ca"}), 1) < 1 ||
                                    entryOf(own, {"/SMask"}).isDictionary() ||
                                    (!blending.empty() && blending != "/Normal");
        }
        if (name == "BMC" || name == "BDC") {
            const Object properties = operand(1).isName() ? resource("/Properties", 1) : operand(1);
            marks_.push_back({begin_, end_, entryOf(properties, {"/ActualText"}).isString()});
        }
        if (name == "EMC" && !marks_.empty()) marks_.pop_back();
        if (name == "Do") drawObject();
    }

    void startLine(const Matrix& matrix) { text_ = line_ = matrix; }
    void nextLine(double x, double y) { startLine(Matrix::shift(x, y).then(line_)); }

    bool setsText(const std::string& name) {
        if (name == "BT" || name == "ET") isInText_ = name == "BT";
        if (name == "BT") startLine({});
        if (name == "Tm") startLine(matrixOf(operands_));
        if (name == "Td" || name == "TD") nextLine(number(0), number(1));
        if (name == "T*") nextLine(0, -state_.leading);
        if (name == "TD") state_.leading = -number(1);
        if (name == "TL") state_.leading = number(0);
        if (name == "Tc") state_.characterSpacing = number(0);
        if (name == "Tw") state_.wordSpacing = number(0);
        if (name == "Tz") state_.stretch = number(0) / 100;
        if (name == "Ts") state_.rise = number(0);
        if (name == "Tr") state_.renderMode = number(0);
        if (name != "Tf") return false;
        state_.font = &interpreter_.fontOf(resource("/Font"));
        state_.fontSize = number(1);
        return true;
    }

    bool showsText(const std::string& name) {
        if (name != "Tj" && name != "TJ" && name != "'" && name != "\"") return false;
        std::string edited;
        if (name == "\"") {
            state_.wordSpacing = number(0);
            state_.characterSpacing = number(1);
            edited = fmt::format("{} Tw {} Tc ", operandOf(number(0)), operandOf(number(1)));
        }
        if (name == "'" || name == "\"") {
            nextLine(0, -state_.leading);
            edited += "T* ";
        }
        if (operands_.empty() || state_.font == nullptr || state_.fontSize == 0) return true;
        edited += "[";
        double skipped = 0;  // in thousandths of the size, backwards
        bool hasLost = false;
        for (Object item : name == "TJ" ? itemsOf(operands_.back()) : std::vector{operands_.back()}) {
            skipped += numberOf(item);
            advanceBy(-numberOf(item) / 1000 * state_.fontSize);
            const std::string string = item.isString() ? item.getStringValue() : "";
            for (std::string_view rest = string; !rest.empty();) {
                const Font::Character each = state_.font->firstOf(rest);
                rest.remove_prefix(each.bytes.size());
                const double advance = each.width * state_.fontSize + state_.characterSpacing +
                                       (each.bytes == " " ? state_.wordSpacing : 0);
                if (isRemovedOnDrawing(each)) {
                    hasLost = true;
                    skipped -= 1000 * advance / state_.fontSize;
                } else if (page_.removals != nullptr) {
                    if (skipped != 0) edited += operandOf(std::exchange(skipped, 0));
                    edited += Object::newString(std::string(each.bytes)).unparseBinary();
                }
                advanceBy(advance);
            }
        }
        if (!hasLost) return true;
        replaceBy(edited + operandOf(skipped) + "] TJ");
        dropWordsOfMarks();
        return true;
    }

    void advanceBy(double distance) {
        text_ = (state_.font->isVertical ? Matrix::shift(0, -distance)
                                         : Matrix::shift(distance * state_.stretch, 0))
                    .then(text_);
    }

    bool isRemovedOnDrawing(const Font::Character& character) {
        const bool followsSpace = std::exchange(page_.isAfterSpace, character.isSpace);
        if (character.isSpace) return page_.isAfterRemoval && !state_.font->isVertical;
        const Matrix matrix =
            Matrix{state_.fontSize * state_.stretch, 0, 0, state_.fontSize, 0, state_.rise}.then(text_).then(
                state_.toPage);
        const double across = std::hypot(matrix.a, matrix.b);
        // In the modes from 4 on, text clips what is drawn after it.
        const bool mustStay = state_.font->isVertical || state_.renderMode >= 4;
        Glyph glyph{.id = static_cast<std::uint32_t>(page_.drawing.glyphs.size()),
                    .code = character.code,
                    .x = coordinateOf(matrix.e),
                    .y = coordinateOf(matrix.f),
                    .advance = coordinateOf(std::abs(character.width) * across),
                    .size = coordinateOf(std::abs(matrix.determinant()) / across * state_.font->em),
                    .turns = mustStay ? Glyph::slanted : turnsOf({matrix.a, matrix.b}),
                    .isSerif = state_.font->isSerif,
                    .followsSpace = followsSpace,
                    .isUnmapped = state_.font->isUnmapped};
        glyph.isHidden = state_.renderMode == 3 || !state_.clip.overlaps(glyph.box());
        page_.drawing.glyphs.push_back(glyph);
        // The end of a line may be clipped away.
        page_.isAfterRemoval =
            page_.removals != nullptr && !mustStay &&
            (page_.removals->hasGlyph(glyph, {state_.font->object, std::string(character.bytes), matrix}) ||
             (page_.isAfterRemoval && glyph.isHidden != 0));
        return page_.isAfterRemoval;
    }

    bool buildsPath(const std::string& name) {
        if (name == "W" || name == "W*") clips_ = true;
        if (name == "h") path_.close();
        if (name == "m" || name == "re") path_.moveTo(point(number(0), number(1)));
        if (name == "re") {
            path_.lineTo(point(number(0) + number(2), number(1)));
            path_.lineTo(point(number(0) + number(2), number(1) + number(3)));
            path_.lineTo(point(number(0), number(1) + number(3)));
            path_.close();
        }
        if (name != "l" && name != "c" && name != "v" && name != "y") return false;
        std::vector<Point> points;
        for (std::size_t i = 0; i == 0 || i < operands_.size(); i += 2)
            points.push_back(point(number(i), number(i + 1)));
        path_.curveTo(points);
        return true;
    }

    bool paints(const std::string& name) {
        if (name == "sh") add(shapeOf(state_.clip, Shape::Kind::Fill));
        const bool isPainting = name.size() == 1 || name.ends_with('*');
        const bool fills = isPainting && std::string_view("fFbB").find(name[0]) != std::string_view::npos;
        const bool strokes = isPainting && std::string_view("sSbB").find(name[0]) != std::string_view::npos;
        if (!fills && !strokes && name != "n") return false;
        if (name[0] == 's' || name[0] == 'b') path_.close();
        std::vector<Shape> shapes = fills && (state_.fill != white || liesOnColour(path_.box()))
                                        ? path_.filled()
                                        : std::vector<Shape>();
        if (strokes && (shapes.size() != 1 || shapes[0].kind != Shape::Kind::Rule))
            std::ranges::copy(
                path_.stroked(state_.lineWidth * std::sqrt(std::abs(state_.toPage.determinant()))),
                std::back_inserter(shapes));
        ++page_.paintings;
        if (shapes.size() == 1) shapes[0].id = page_.paintings;
        if (shapes.size() == 1 && !state_.isTranslucent) shapes[0].colour = state_.fill;
        for (const Shape& shape : shapes) add(shape);
        if (page_.removals != nullptr && page_.removals->shapes.contains(page_.paintings)) replaceBy("n");
        if (std::exchange(clips_, false)) state_.clip = state_.clip.within(path_.box());
        path_ = {};
        return true;
    }

    /// Word processors paint white behind their lines, which shows only on something else.
    bool liesOnColour(const Box& box) const {
        return std::ranges::any_of(page_.drawing.shapes, [&](const Shape& each) {
            return each.kind != Shape::Kind::Rule && each.box.holdsCentreOf(box);
        });
    }

    void add(Shape shape) {
        shape.box = shape.box.within(state_.clip);
        std::vector<Shape>& shapes = page_.drawing.shapes;
        if (!(shape.box.width() >= 0 && shape.box.height() >= 0)) return;
        if (shapes.size() < maxShapes) return shapes.push_back(shape);
        shape.box.add(shapes.back().box);
        shapes.back() = {shape.box, Shape::Kind::Curve};
    }

    void addPicture(const Object& image) {
        const Box box = state_.toPage(Box{0, 0, 1, 1}).within(state_.clip);
        add(shapeOf(box, Shape::Kind::Picture));
        // Some programs for OCR put their text under the scan.
        const bool isOpaque = !state_.isTranslucent &&
                              entryOf(image, {"/ColorSpace"}).getTypeCode() != ::ot_null &&
                              entryOf(image, {"/SMask"}).isNull() && entryOf(image, {"/Mask"}).isNull();
        if (isOpaque && 2 * box.area() > page_.drawing.visible.area())
            for (Glyph& glyph : page_.drawing.glyphs) glyph.isHidden |= box.holds(glyph.box()) ? 1 : 0;
    }

    void drawObject() {
        Object form = resource("/XObject");
        const std::string kind = nameOf(entryOf(form, {"/Subtype"}));
        if (kind == "/Image") addPicture(form);
        if (kind != "/Form" || !form.isStream() || page_.openForms.size() >= maxFormNesting ||
            !page_.openForms.insert(form.getObjGen()).second)
            return;
        GraphicsState inner = state_;
        inner.toPage = matrixOf(itemsOf(entryOf(form, {"/Matrix"}))).then(state_.toPage);
        inner.clip = inner.clip.within(inner.toPage(boxOf(entryOf(form, {"/BBox"}))));
        Object own = entryOf(form, {"/Resources"});
        const Content content =
            Stream(interpreter_, page_, own.isDictionary() ? own : resources_, inner).run(dataOf(form));
        page_.openForms.erase(form.getObjGen());
        (content.isChanged ? replacedForms_ : keptForms_).insert(nameOf(operand(0)));
        if (!content.isChanged) return;
        Object dictionary = copyOf(form.getDict());
        dictionary.replaceKey("/Resources", content.resources);
        Object copy = Object::newStream(&interpreter_.file_);
        copy.replaceDict(dictionary);
        copy.replaceStreamData(content.data, Object::newNull(), Object::newNull());
        const std::string name = fmt::format("/Edited{}", copy.getObjectID());
        newForms_[name] = copy;
        replaceBy(name + " Do");
        dropWordsOfMarks();
    }

    Object resourcesAfterEdits() const {
        Object resources = copyOf(resources_);
        Object forms = copyOf(entryOf(resources, {"/XObject"}));
        for (const std::string& name : replacedForms_)
            if (!keptForms_.contains(name)) forms.removeKey(name);
        for (const auto& [name, form] : newForms_) forms.replaceKey(name, form);
        resources.replaceKey("/XObject", forms);
        return resources;
    }

    Interpreter& interpreter_;
    Page& page_;
    Object resources_;
    GraphicsState state_;
    std::vector<GraphicsState> saved_;
    Matrix text_;
    Matrix line_;
    bool isInText_ = false;
    Path path_;
    bool clips_ = false;
    std::vector<Mark> marks_;

    std::vector<Object> operands_;
    std::size_t begin_ = 0;  // of the operator with its operands
    std::size_t end_ = 0;
    std::map<std::size_t, std::pair<std::size_t, std::string>> edits_;  // by begin: the end, and the new text
    bool isChanged_ = false;
    std::set<std::string> replacedForms_;
    std::set<std::string> keptForms_;
    std::map<std::string, Object> newForms_;
};

const Font& Interpreter::fontOf(Object dictionary) {
    return fonts_.try_emplace(dictionary.unparse(), dictionary).first->second;
}

Content Interpreter::run(const Object& page, Page& progress) {
    const View view(page);
    progress.drawing = {view.width, view.height, view.visible};
    return Stream(*this, progress, QPDFPageObjectHelper(page).getAttribute("/Resources", false),
                  {view.fromContent, view.visible})
        .run(contentOf(page));
}

PageDrawing Interpreter::read(const Object& page) {
    Page progress;
    run(page, progress);

    return std::move(progress.drawing);
}

Content Interpreter::without(const Object& page, const Removals& removals) {
    Page progress{&removals};
    return run(page, progress);
}

}  // namespace dragoman::pdf

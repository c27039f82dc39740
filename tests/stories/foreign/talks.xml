<Game xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <var name="price" value="4"/>
  <Act>
    <Talk>
      <Shop id="9" total="{price * 2}" exec="single">Welcome
        <Item name="rope" cost="{price}">Ten <Unit>feet</Unit></Item>
        <Item name="tar"/>
        in.
      </Shop>
      <goto block="2"/>
    </Talk>
  </Act>
  <Talk><call block="7"/></Talk>
</Game>
